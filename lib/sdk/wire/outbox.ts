import type { IntentlogError } from "@/lib/core/errors";
import type { RunAnswer } from "@/lib/core/events/answer";
import { type Batch, takeBatch } from "./batch";
import type { Lane, Parcel } from "./lane";
import { backoffMs, exchange, gaveUp, type Link } from "./link";

const REQUESTS_AT_ONCE = 4;
/** How long an event that nobody waits for may wait for a request to ride with. */
const LINGER_MS = 10;

/** Sends the events of all of a process's runs, many to a request, with one request at a time for each run. */
export class Outbox {
  private readonly waiting = new Set<Lane>();
  private readonly watchers = new Set<() => void>();
  private heldChars = 0;
  private requests = 0;
  private isScheduled = false;
  private isLingering = false;

  constructor(
    readonly link: Link,
    private readonly capacity: number,
  ) {}

  get isFull(): boolean {
    return this.heldChars >= this.capacity;
  }

  get isEmpty(): boolean {
    return this.heldChars === 0;
  }

  add(lane: Lane, parcel: Parcel, isAwaited: boolean): void {
    lane.parcels.push(parcel);
    this.heldChars += parcel.json.length;
    this.waiting.add(lane);
    if (isAwaited) this.schedule();
    else this.linger();
  }

  /** Sends what is queued, and resolves when the condition holds. */
  until(holds: () => boolean, lane?: Lane): Promise<void> {
    if (holds()) return Promise.resolve();
    this.schedule();
    return new Promise((resolve, reject) => {
      const cancel = this.link.clock.after(this.link.patienceMs, () => {
        this.watchers.delete(watch);
        reject(gaveUp(this.link, lane?.lastFailure));
      });
      const watch = (): void => {
        if (!holds()) return;
        this.watchers.delete(watch);
        cancel();
        resolve();
      };
      this.watchers.add(watch);
    });
  }

  private linger(): void {
    if (this.isLingering) return;
    this.isLingering = true;
    this.link.clock.after(LINGER_MS, () => {
      this.isLingering = false;
      this.schedule();
    });
  }

  private schedule(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    this.link.clock.soon(() => {
      this.isScheduled = false;
      while (this.requests < REQUESTS_AT_ONCE) {
        const { batch, events } = takeBatch(this.waiting, REQUESTS_AT_ONCE - this.requests);
        if (batch.size === 0) return;
        void this.send(batch, events);
      }
    });
  }

  private async send(batch: Batch, events: string[]): Promise<void> {
    this.requests++;
    const answer = await exchange<{ runs: RunAnswer[] }>(this.link, "POST", "/events", `{"events":[${events}]}`);
    this.requests--;
    if ("error" in answer) this.fail(batch, answer.error, answer.transient, events.length);
    else {
      for (const [index, { lane, count }] of [...batch.values()].entries()) {
        this.release(lane, lane.settle(count, answer.body.runs[index] as RunAnswer, answer.serverMs));
      }
    }
    for (const watch of this.watchers) watch();
    if (this.waiting.size > 0) this.schedule();
  }

  /** One run's bad event must not fail the others that shared its request. */
  private fail(batch: Batch, error: IntentlogError, transient: boolean, size: number): void {
    const wait = backoffMs(this.link, Math.min(...[...batch.values()].map(({ lane }) => lane.failures)));
    for (const { lane, count } of batch.values()) {
      for (const parcel of lane.parcels.slice(0, count)) {
        parcel.maybeStored ||= transient;
        parcel.suspect ||= !transient || error.code === "internal";
      }
      if (!transient) {
        this.release(lane, size === 1 ? lane.refuse(lane.parcels[0] as Parcel, error) : []);
        continue;
      }
      lane.failures++;
      lane.lastFailure = error;
      const retry = (): void => {
        this.release(lane, []);
        this.schedule();
      };
      this.link.clock.after(wait, retry, true);
    }
  }

  private release(lane: Lane, done: Parcel[]): void {
    for (const { json } of done) this.heldChars -= json.length;
    lane.isBusy = false;
    if (lane.parcels.length > 0) this.waiting.add(lane);
  }
}
