import type { Sha256 } from "@/lib/core/crypto";
import { isIntentlogError } from "@/lib/core/errors";
import { type ImportChunk, weigh } from "@/lib/importers/chunks";
import { invalidFile } from "@/lib/importers/file-errors";
import type { Item } from "@/lib/importers/split-items";
import { BAD_IDS, readSpans, type Span } from "./spans";
import { sealOf, tracesOf } from "./trace-events";

/** A trace is spread over many lines, so this much is read before its spans are put in order. */
const WINDOW_CHARACTERS = 16 * 1024 * 1024;

function spansIn({ value, line }: Item): Span[] {
  try {
    const { spans, unnamed } = readSpans(value);
    if (unnamed > 0) throw invalidFile(BAD_IDS, line);
    return spans;
  } catch (error) {
    throw isIntentlogError(error, "invalid_request") ? invalidFile(error.message, line) : error;
  }
}

/** Reads the export requests in a file, and seals their runs at its end. */
export class TraceReader {
  private readonly runs = new Map<string, number>();
  private spans: Span[] = [];
  /** The first line of each trace in the window. */
  private readonly lines = new Map<string, number>();
  private weight = 0;

  constructor(private readonly sha256: Sha256) {}

  *read(item: Item): Generator<ImportChunk> {
    for (const span of spansIn(item)) {
      this.spans.push(span);
      if (!this.lines.has(span.traceId)) this.lines.set(span.traceId, item.line);
    }
    this.weight += weigh(item.value);
    if (this.weight > WINDOW_CHARACTERS) yield* this.flush();
  }

  *end(): Generator<ImportChunk> {
    yield* this.flush();
    for (const [runId, line] of this.runs) yield { source: "otlp", line, events: [sealOf(runId)] };
  }

  private *flush(): Generator<ImportChunk> {
    for (const { traceId, runId, agentSpans, batches, warnings } of tracesOf(this.spans, this.sha256)) {
      if (agentSpans === 0) continue;
      const line = this.lines.get(traceId) as number;
      for (const events of batches) yield { source: "otlp", line, events, warnings: warnings.splice(0) };
      if (batches.at(-1)?.at(-1)?.type === "import.completed") this.runs.delete(runId);
      else this.runs.set(runId, line);
    }
    this.spans = [];
    this.weight = 0;
    this.lines.clear();
  }
}
