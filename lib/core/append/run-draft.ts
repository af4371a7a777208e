import { mapContent } from "@/lib/core/content/fields";
import type { ContentRef, Withheld } from "@/lib/core/content/ref";
import type { Sha256 } from "@/lib/core/crypto";
import type { RunEvent } from "@/lib/core/events/recorded";
import type { ImportSource } from "@/lib/core/events/schema";
import type { KnownRecords } from "@/lib/core/ledger/known-records";
import { type ChainHead, isRecordOf, type LedgerRecord, nextRecord, type ServerNote } from "@/lib/core/ledger/record";
import type { ContentUse } from "@/lib/core/retention";
import { applyRecord, initialState, isEntry, type RunState, toolsBefore } from "@/lib/core/run/state";

/** A run as a decision sees it. `state` is null before its first record. */
export interface RunLedger {
  chain: ChainHead;
  state: RunState | null;
  known: KnownRecords;
}

export interface AppendEnvironment {
  receivedAt: string;
  sender: string;
  /** Set for an import. */
  source?: ImportSource;
  sha256: Sha256;
  /** Says why content must not be stored, if it must not. */
  withhold(ref: ContentRef, use: ContentUse): Withheld | undefined;
}

/** A record to store, with what the store derives from it. */
export interface NewRecord {
  record: LedgerRecord;
  /** Its row in the timeline. */
  entry: number | null;
  contents: { ref: ContentRef; use: ContentUse }[];
}

/** A run with a batch's records added. It changes nothing that it was given, so it can be thrown away. */
export class RunDraft implements RunLedger {
  readonly chain: ChainHead;
  state: RunState | null;
  readonly known: KnownRecords;
  readonly added: NewRecord[] = [];

  constructor(
    run: RunLedger,
    readonly env: AppendEnvironment,
  ) {
    const { project, ref, records, head } = run.chain;
    this.chain = { project, ref, records, head };
    this.state = run.state && { ...run.state };
    this.known = run.known.layer();
  }

  add(sent: RunEvent, note: ServerNote = {}): void {
    const { receivedAt, sender, source, sha256, withhold } = this.env;
    const contents: NewRecord["contents"] = [];
    const event = mapContent(sent, (given, contentClass, field) => {
      const tool = field === "args" || field === "result" ? this.toolOf(sent) : null;
      const earlierTools = tool === null ? toolsBefore(this.state, this.chain.records + 1) : [];
      const use = { contentClass, tool, earlierTools };
      const withheld = given.withheld ?? withhold(given, use);
      const ref = withheld ? { ...given, withheld } : given;
      contents.push({ ref, use });
      return ref;
    }) as RunEvent;

    const server = source ? { source, ...note } : note;
    const noted = Object.values(server).some((value) => value !== undefined);
    const record = nextRecord(this.chain, { receivedAt, sender, event, server: noted ? server : undefined }, sha256);
    this.added.push({ record, contents, entry: isEntry(event.type) ? (this.state?.entries ?? 0) : null });
    this.chain.records = record.position;
    this.chain.head = record.hash;
    this.known.add(record);
    if (this.state) applyRecord(this.state, record);
    else if (isRecordOf(record, "run.started")) this.state = initialState(record);
  }

  private toolOf(event: RunEvent): string | null {
    const call = "status" in event ? this.known.ofStep(event.step)[0]?.event : event;
    return call && "tool" in call ? call.tool : null;
  }
}
