import { Command } from "commander";
import { withClient } from "@/lib/cli/client/client";
import { UsageError } from "@/lib/cli/failure";
import { type CommonOptions, wholeNumber } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { readSmallText } from "@/lib/cli/read-input";
import type { SigningKeyView } from "@/lib/core/log/views";
import { readSettings } from "@/lib/server/settings";

const SHARE = "Back up the key file again, and copy it to every other server.";

const printJson = (options: CommonOptions, value: unknown): void =>
  print(options, value, [JSON.stringify(value, null, 2)]);

const list = new Command("list").description("list the signing keys").action(async (options: CommonOptions) => {
  const answer = await withClient(options, (client) => client.get<{ items: SigningKeyView[] }>("/signing-keys"));
  const describe = ({ keyId, status, how, since, revokedFrom }: SigningKeyView): string =>
    `${keyId}  ${status.padEnd(7)}  ${how ? `${how} ${since}` : ""}${revokedFrom === null ? "" : `, revoked from log position ${revokedFrom}`}`;
  print(options, answer, answer.items.map(describe));
});

const exportKeys = new Command("export")
  .description("print the public keys, for verify --key")
  .action(async (options: CommonOptions) =>
    printJson(options, await withClient(options, (client) => client.get("/public-keys.json"))),
  );

const rotate = new Command("rotate")
  .description("sign with a new key from now on; what the old one signed still counts")
  .action(async (options: CommonOptions) => {
    const answer = await withClient(options, (client) =>
      client.post<{ keyId: string; retired: string }>("/signing-keys/rotate"),
    );
    print(options, answer, [`The key ${answer.keyId} now signs in place of ${answer.retired}.`, SHARE]);
  });

const revoke = new Command("revoke")
  .description("make a retired key count for nothing from a position in the log")
  .argument("<key-id>", "from keys list")
  .requiredOption("--reason <text>", "why, for the access log")
  .option(
    "--from <position>",
    "the log's size when the key was last known to be safe (default: now)",
    wholeNumber(Number.MAX_SAFE_INTEGER),
  )
  .action(async (keyId: string, options: CommonOptions & { reason: string; from?: number }) => {
    const { reason, from } = options;
    const path = `/signing-keys/${encodeURIComponent(keyId)}/revoke`;
    const answer = await withClient(options, (client) => client.post<{ revokedFrom: number }>(path, { reason, from }));
    const advice = "Give the output of keys export to whoever verifies your bundles.";
    print(options, answer, [
      `The key ${keyId} counts for nothing from log position ${answer.revokedFrom}.`,
      SHARE,
      advice,
    ]);
  });

const generate = new Command("generate")
  .description("print a secret key file for a new store, as for INTENTLOG_KEYS")
  .action(async (options: CommonOptions) =>
    printJson(options, (await import("@/lib/server/key-file")).newKeyFile(new Date())),
  );

const recover = new Command("recover")
  .description("replace a key file that is lost for good; stop every server first")
  .requiredOption("--reason <text>", "why, for the access log")
  .option("--public-keys <file>", "an earlier keys export, by which old seals go on counting")
  .option("--trust-database", "without such a file, take the old public keys on the database's word")
  .addHelpText("after", "\nEveryone is signed out, and runs from before can no longer be found by data subject.")
  .action(async (options: CommonOptions & { reason: string; publicKeys?: string; trustDatabase?: boolean }) => {
    const { reason, publicKeys, trustDatabase } = options;
    if (!publicKeys === !trustDatabase) throw new UsageError("Give either --public-keys FILE or --trust-database.");
    const [{ recoverKeys }, { readKeySet }] = await Promise.all([
      import("@/lib/main/recover-keys"),
      import("@/lib/verifier"),
    ]);
    const exported = publicKeys ? readKeySet(await readSmallText(publicKeys, "the key file")) : undefined;
    const answer = await recoverKeys(readSettings(process.env), reason, exported);
    const advice = "No old key vouches for it, so whoever verifies your bundles needs a new keys export.";
    print(options, answer, [`The key ${answer.keyId} now signs. ${advice}`, SHARE]);
  });

export const keysCommand = new Command("keys").description("manage the keys that sign evidence");
for (const command of [list, exportKeys, rotate, revoke, generate, recover]) keysCommand.addCommand(command);
