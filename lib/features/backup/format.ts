import { pipeline, Readable } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { IntentlogError } from "@/lib/core/errors";

// A backup is gzip over JSON lines: a header, the tables' rows, the sequences, the objects from S3, and the totals.

export const BACKUP_FORMAT = 1;
const START = '{"intentlogBackup":';
const LINE_BYTES = 256 * 1024 * 1024;

const header = z.object({
  intentlogBackup: z.literal(BACKUP_FORMAT),
  id: z.string(),
  takenAt: z.string(),
  /** The hashes of the migrations that made the tables. */
  migrations: z.array(z.string()).min(1),
  /** The text of the key file. */
  keys: z.string().nullable(),
});

const totals = z.object({ runs: z.int(), rows: z.int(), objects: z.int(), missingObjects: z.int() });

const entry = z.discriminatedUnion("type", [
  z.object({ type: z.literal("rows"), table: z.string(), rows: z.array(z.string()) }),
  z.object({ type: z.literal("sequences"), sequences: z.array(z.object({ name: z.string(), value: z.string() })) }),
  z.object({ type: z.literal("objects"), objects: z.array(z.object({ key: z.string(), base64: z.string() })) }),
  z.object({ type: z.literal("end"), totals }),
]);

export type Header = z.output<typeof header>;
export type Totals = z.output<typeof totals>;
export type Entry = z.output<typeof entry>;
type Bytes = AsyncIterable<Uint8Array>;

export const damagedBackup = (): IntentlogError =>
  new IntentlogError("invalid_file", "The backup is cut short or damaged. Nothing was restored.");

export const newerBackup = (): IntentlogError =>
  new IntentlogError(
    "invalid_file",
    "This backup was made by a newer or a modified intentlog. Upgrade to that version to restore it.",
  );

export function encodeBackup(items: AsyncIterable<Header | Entry>): Bytes {
  async function* lines(): AsyncGenerator<string> {
    for await (const item of items) yield `${JSON.stringify(item)}\n`;
  }
  return pipeline(
    Readable.from(lines(), { objectMode: false }),
    createGzip({ level: 1, chunkSize: 256 * 1024 }),
    () => {},
  );
}

/** Not `readline`, which reads a thousand lines ahead, and these are long. */
async function* linesOf(file: Bytes): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let length = 0;
  const unzipped: AsyncIterable<Buffer> = pipeline(file, createGunzip({ chunkSize: 256 * 1024 }), () => {});
  for await (let chunk of unzipped) {
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n")) {
      yield Buffer.concat([...parts, chunk.subarray(0, end)]).toString();
      [parts, length, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    parts.push(chunk);
    length += chunk.length;
    if (length > LINE_BYTES) throw damagedBackup();
  }
}

/** Reads the header at once. `read` gives the entries in turn, and gives the last only if gzip's checksum holds. */
export async function decodeBackup(file: Bytes): Promise<{ header: Header; read(): Promise<Entry> }> {
  const lines = linesOf(file);
  const first: string = (await lines.next().catch(() => undefined))?.value ?? "";
  // Damage to a small file can come to light before its first line has been handed over.
  if (!first.startsWith(START)) {
    throw new IntentlogError(
      "invalid_file",
      "This is not a file from intentlog backup, or it is cut short or damaged.",
    );
  }
  if (Number.parseInt(first.slice(START.length), 10) > BACKUP_FORMAT) throw newerBackup();

  // A parser's own message could quote content or a key.
  const orDamaged = <Value>(parse: () => Promise<Value>): Promise<Value> =>
    parse().catch(() => Promise.reject(damagedBackup()));
  return {
    header: await orDamaged(async () => header.parse(JSON.parse(first))),
    read: () =>
      orDamaged(async () => {
        const next = entry.parse(JSON.parse((await lines.next()).value));
        if (next.type === "end" && !(await lines.next()).done) throw damagedBackup();
        return next;
      }),
  };
}
