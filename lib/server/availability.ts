import type { Database } from "@/db/database";
import { IntentlogError } from "@/lib/core/errors";
import type { Context } from "./context";

const TICK_MS = 500;
/** Counted in ticks and not by the clock, so that a stall of this process cannot pass for one of the database. */
const TICKS_UNTIL_OUTAGE = 10;

export const databaseOutage = (): IntentlogError =>
  new IntentlogError("unavailable", "The database cannot be reached or written to. It is safe to send this again.");

/** Whether this server can take requests, and the requests that it has under way. */
export class Availability {
  isStopping = false;
  /** Of the request bodies that are held in memory. */
  bodyBytes = 0;
  private silentTicks = 0;
  private readonly underWay = new Set<(error: Error) => void>();

  constructor(private readonly ctx: Context) {}

  get requests(): number {
    return this.underWay.size;
  }

  get isDatabaseDown(): boolean {
    return this.silentTicks >= TICKS_UNTIL_OUTAGE;
  }

  /** Fails in an outage. A host that has gone silent would otherwise keep callers waiting for as long as TCP does. */
  async untilOutage<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.isDatabaseDown) throw databaseOutage();
    let giveUp!: (error: Error) => void;
    try {
      return await new Promise<Result>((resolve, reject) => {
        giveUp = reject;
        this.underWay.add(giveUp);
        work().then(resolve, reject);
      });
    } finally {
      this.underWay.delete(giveUp);
    }
  }

  /** Pings the database until the returned function is called. */
  watch(ping: NonNullable<Database["ping"]>): () => void {
    let asking: Promise<void> | undefined;
    const heard = (): void => {
      if (this.isDatabaseDown) this.ctx.log.warn("The database answers again");
      this.silentTicks = 0;
    };
    const timer = setInterval(() => {
      asking ??= ping()
        .then(heard, () => {})
        .finally(() => (asking = undefined));
      if (++this.silentTicks !== TICKS_UNTIL_OUTAGE) return;
      this.ctx.log.error("The database does not answer. Requests are refused until it does");
      for (const giveUp of this.underWay) giveUp(databaseOutage());
    }, TICK_MS);
    return () => clearInterval(timer);
  }
}

export const availabilityOf = (ctx: Context): Availability => ctx.shared("availability", () => new Availability(ctx));
