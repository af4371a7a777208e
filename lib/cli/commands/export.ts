import { Command } from "commander";
import { withClient } from "@/lib/cli/client/client";
import type { CommonOptions } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { writeOutput } from "@/lib/cli/write-output";
import { formatBytes } from "@/lib/core/limits";
import { plural } from "@/lib/core/text";

interface Options extends CommonOptions {
  out: string;
  content?: boolean;
  reason?: string;
  includeBroken?: boolean;
}

async function run(refs: string[], options: Options): Promise<void> {
  const { out, content, reason, includeBroken } = options;
  const body = JSON.stringify({ refs, content, reason, includeBroken });
  const { bytes } = await writeOutput(out, (write) =>
    withClient(options, async (client) => {
      const response = await client.send("/bundles", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
      });
      await write(response.body as unknown as AsyncIterable<Uint8Array>);
    }),
  );
  const runs = new Set(refs).size;
  print(options, { file: out, runs, bytes }, [
    `Exported ${plural(runs, "run")} ${content ? "with" : "without"} content to ${out} (${formatBytes(bytes)}).`,
  ]);
}

export const exportCommand = new Command("export")
  .description("verify runs, and write them to a bundle that can be verified offline")
  .argument("<refs...>", "the runs' refs, as in /runs/REF")
  .requiredOption("--out <file>", "the tar archive to write")
  .option("--content", "include the content that the runs still hold")
  .option("--reason <text>", "why, for the access log")
  .option("--include-broken", "export a broken run, marked as such, instead of refusing")
  .action(run);
