import type { Sha256 } from "@/lib/core/crypto";
import type { Json } from "@/lib/core/json/value";
import type { SourcedEvent } from "./chunks";
import { ClaudeCodeReader, isClaudeCodeLine } from "./claude-code";
import { unknownFormat } from "./file-errors";
import { bareRun, findRuns } from "./find-runs";
import { readMessageList } from "./message-list";
import { isNativeEvent, NativeReader } from "./native";
import { objectOf } from "./source-values";
import type { Item } from "./split-items";

export const standsAlone = (value: Json): boolean => isNativeEvent(value) || findRuns(value).length > 0;

/** Hands each item of a file to the format that its shape shows. */
export class ItemReader {
  private readonly native = new NativeReader();
  private readonly claudeCode: ClaudeCodeReader;
  /** Messages that are items themselves. Those of one array, or on consecutive lines, are one run. */
  private loose: Item[] = [];
  private inClaudeCode = false;

  constructor(private readonly sha256: Sha256) {
    this.claudeCode = new ClaudeCodeReader(sha256);
  }

  *read(item: Item): Generator<SourcedEvent> {
    const { value, line } = item;
    const record = objectOf(value);
    const isMessage = "role" in record && !("messages" in record) && !isNativeEvent(value);
    if (!isMessage || item.list !== this.loose[0]?.list) yield* this.closeLooseRun();

    if (isMessage) this.loose.push(item);
    else if (isNativeEvent(value)) yield this.native.read(value, line);
    else if (isClaudeCodeLine(record)) {
      this.inClaudeCode = true;
      yield* this.claudeCode.read(record, line);
    } else yield* this.readContainer(item);
  }

  *end(): Generator<SourcedEvent> {
    yield* this.closeLooseRun();
    yield* this.claudeCode.end();
    yield* this.native.end();
  }

  private *readContainer({ value, line, isRemainder }: Item): Generator<SourcedEvent> {
    const { events, type } = objectOf(value);
    if (Array.isArray(events) && events.some(isNativeEvent)) {
      for (const event of events) yield this.native.read(event, line);
      return;
    }
    const runs = findRuns(value);
    // New versions of Claude Code keep adding kinds of bookkeeping line.
    const mayHoldNothing = isRemainder || (this.inClaudeCode && typeof type === "string");
    if (runs.length === 0 && !mayHoldNothing) throw unknownFormat("This JSON is in no known format", line);
    for (const run of runs) yield* readMessageList(run, [line], this.sha256);
  }

  private *closeLooseRun(): Generator<SourcedEvent> {
    const items = this.loose.splice(0);
    if (items.length === 0) return;
    const lines = items.map(({ line }) => line);
    yield* readMessageList(bareRun(items.map(({ value }) => value)), lines, this.sha256);
  }
}
