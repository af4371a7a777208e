import { Command } from "commander";
import { type Client, withClient } from "@/lib/cli/client/client";
import { type CommonOptions, projectOption } from "@/lib/cli/options";
import { print, warn } from "@/lib/cli/output";
import { openInput } from "@/lib/cli/read-input";
import { IntentlogError } from "@/lib/core/errors";
import type { Certificate } from "@/lib/core/governance/certificate";
import { tryParseJson } from "@/lib/core/json/parse";
import type { Page } from "@/lib/core/run/views";
import type { ErasureView } from "@/lib/features/erasure/get-erasure";
import { describeErasure, seeThrough } from "./erase";

async function certificatesOf(client: Client): Promise<Certificate[]> {
  const certificates: Certificate[] = [];
  for (let query: string | null = ""; query !== null; ) {
    const page: Page<ErasureView> = await client.get(`/erasures${query}`);
    for (const { id, certificate } of page.items) {
      if (certificate) certificates.push(certificate);
      else warn(`Erasure ${id} is pending, so it has no certificate yet.`);
    }
    query = page.nextCursor && `?cursor=${page.nextCursor}`;
  }
  return certificates.reverse();
}

async function exportAll(options: CommonOptions): Promise<void> {
  print({ json: true }, await withClient(options, certificatesOf), []);
}

export async function readCertificates(path: string): Promise<unknown[]> {
  const file = await openInput(path, "the certificates");
  const parsed = tryParseJson(new TextDecoder().decode(await file.readFile().finally(() => file.close())));
  if (parsed !== undefined) return [parsed].flat();
  throw new IntentlogError("invalid_file", `${path} is not JSON in UTF-8, as intentlog erasures export prints it.`);
}

async function reapply(path: string, options: CommonOptions): Promise<void> {
  const certificates = await readCertificates(path);
  const erasures: (ErasureView & { isNew: boolean })[] = [];
  await withClient(options, async (client) => {
    for (const certificate of certificates) {
      const started = await client.post<(typeof erasures)[number]>("/erasures/reapply", { certificate });
      erasures.push({ ...(await seeThrough(client, started)), isNew: started.isNew });
    }
  });
  const lines = erasures.map((erasure) =>
    erasure.isNew ? describeErasure(erasure) : `Erasure ${erasure.id} was already there.`,
  );
  print(options, { erasures }, lines.length > 0 ? lines : ["The file holds no certificate."]);
}

export const erasuresCommand = new Command("erasures")
  .description("keep erasures' certificates, and apply them again after a restore")
  .addCommand(
    new Command("export")
      .description("print a project's certificates as JSON")
      .addOption(projectOption())
      .action(exportAll),
  )
  .addCommand(
    new Command("reapply")
      .description("apply the erasures that this store lacks")
      .argument("<file>", "one certificate, or the output of `erasures export`")
      .addOption(projectOption())
      .action(reapply),
  );
