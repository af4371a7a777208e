import type { Sha256 } from "@/lib/core/crypto";
import { Chunker, type ImportChunk } from "./chunks";
import { unknownFormat } from "./file-errors";
import { ItemReader, standsAlone } from "./item-reader";
import { isTraceExport } from "./otlp/spans";
import { TraceReader } from "./otlp/trace-reader";
import { ItemSplitter } from "./split-items";

export type { ImportChunk };

/**
 * The events of every run in a file, in order, whichever accepted format it has.
 * Throws `invalid_file` or `too_large` with `details.line`, possibly after some chunks have come.
 */
export async function* readImportFile(bytes: AsyncIterable<Uint8Array>, sha256: Sha256): AsyncGenerator<ImportChunk> {
  const splitter = new ItemSplitter(standsAlone);
  const reader = new ItemReader(sha256);
  const traces = new TraceReader(sha256);
  const chunker = new Chunker();
  let isEmpty = true;
  for await (const piece of bytes) {
    for (const item of splitter.push(piece)) {
      isEmpty = false;
      yield* isTraceExport(item.value) ? traces.read(item) : chunker.add(reader.read(item));
    }
  }
  splitter.end();
  if (isEmpty) throw unknownFormat("The file holds no runs", 1);
  yield* traces.end();
  yield* chunker.add(reader.end());
  yield* chunker.flush();
}
