import type { ImportedEvent, ImportSource } from "@/lib/core/events/schema";

export interface SourcedEvent {
  source: ImportSource;
  line: number;
  event: ImportedEvent;
}

export interface ImportChunk {
  source: ImportSource;
  /** The line of the item that the first event came from. */
  line: number;
  events: ImportedEvent[];
  /** What had to be left out of these events, and why. */
  warnings?: string[];
}

const CHUNK_EVENTS = 1_000;
const CHUNK_CHARACTERS = 4 * 1024 * 1024;

/** About the length of the value as JSON, without writing it out. */
export function weigh(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 4;
  return Object.values(value).reduce<number>((sum, member) => sum + 8 + weigh(member), 0);
}

/** Groups events of one source into batches that are small enough for one transaction. */
export class Chunker {
  private chunk?: ImportChunk;
  private weight = 0;

  *add(events: Iterable<SourcedEvent>): Generator<ImportChunk> {
    for (const { source, line, event } of events) {
      const weight = weigh(event);
      if (this.chunk?.source !== source || this.weight + weight > CHUNK_CHARACTERS) yield* this.flush();
      this.chunk ??= { source, line, events: [] };
      this.weight += weight;
      const isFull = this.chunk.events.push(event) === CHUNK_EVENTS;
      if (isFull || (event.type === "import.completed" && source !== "native")) yield* this.flush();
    }
  }

  *flush(): Generator<ImportChunk> {
    if (this.chunk) yield this.chunk;
    this.chunk = undefined;
    this.weight = 0;
  }
}
