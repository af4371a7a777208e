import { Command } from "commander";
import { withClient } from "@/lib/cli/client/client";
import type { CommonOptions } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { IntentlogError } from "@/lib/core/errors";
import type { RestoreLeaf } from "@/lib/core/log/leaf";
import type { EvidenceStatus } from "@/lib/core/log/views";
import { plural } from "@/lib/core/text";

const head = new Command("head")
  .description("print the signed tree head, to keep for verify --tree-head")
  .action(async (options: CommonOptions) => {
    const status = await withClient(options, (client) => client.get<EvidenceStatus>("/log"));
    if (status.failure) throw new IntentlogError("evidence_broken", status.failure.message);
    if (!status.treeHead) throw new IntentlogError("not_found", "The log is still empty.");
    print(options, status, [status.treeHead.trimEnd()]);
  });

const restore = new Command("restore")
  .description("record that the database was restored from a backup, so that the log can go on")
  .requiredOption("--reason <text>", "why, for the access log")
  .option("--accept-damage", "go on from the last sound leaf of a log that is itself damaged")
  .action(async (options: CommonOptions & { reason: string; acceptDamage?: boolean }) => {
    const { reason, acceptDamage } = options;
    const leaf = await withClient(options, (client) =>
      client.post<RestoreLeaf>("/log/restore", { reason, acceptDamage }),
    );
    const dropped = leaf.dropped > 0 ? ` ${plural(leaf.dropped, "leaf", "leaves")} had to be dropped.` : "";
    print(options, leaf, [`Restore ${leaf.restore} is recorded, and every verify will say so.${dropped}`]);
  });

export const logCommand = new Command("log")
  .description("work with the log of seals")
  .addCommand(head)
  .addCommand(restore);
