import { uptime } from "node:os";
import { DAY_MS } from "@/lib/core/retention";
import type { Log } from "./log";

const HOUR_MS = 3_600_000;
/** A smaller step cannot matter to windows that are counted in days. */
const LEAP_MS = HOUR_MS;
/** Time for NTP, or a person, to put a wrong clock right. */
const DOUBT_MS = HOUR_MS;
const LONG_SILENCE_MS = 7 * DAY_MS;

/** The machine's uptime goes on while it sleeps, and the process's clock does not. */
const timeAsleepMs = (): number => uptime() * 1000 - performance.now();

/** Expiry is final, so a server does not believe at once a system clock that leaps. It counts on from before. */
export class SteadyClock {
  private readonly startedMs = performance.now();
  private offsetMs = Date.now() - this.startedMs;
  private asleepMs = timeAsleepMs();
  private doubtedSinceMs?: number;

  /** `lastKnownMs` is the time of the latest thing that the store recorded. */
  constructor(
    private readonly log: Pick<Log, "error">,
    private readonly lastKnownMs = Date.now(),
  ) {}

  readonly now = (): Date => {
    const [wallMs, elapsedMs] = [Date.now(), performance.now()];
    if (Math.abs(wallMs - elapsedMs - this.offsetMs) > LEAP_MS && !this.believes(wallMs, elapsedMs)) {
      return new Date(elapsedMs + this.offsetMs);
    }
    this.doubtedSinceMs = undefined;
    this.offsetMs = wallMs - elapsedMs;
    return new Date(wallMs);
  };

  /** After a leap, and after a start long past the store's latest record, which is how a wrong date looks too. */
  get isDoubted(): boolean {
    const isLongAfter = this.now().getTime() - this.lastKnownMs > LONG_SILENCE_MS;
    return this.doubtedSinceMs !== undefined || (isLongAfter && performance.now() - this.startedMs < DOUBT_MS);
  }

  private believes(wallMs: number, elapsedMs: number): boolean {
    const asleepMs = timeAsleepMs();
    if (asleepMs - this.asleepMs > 60_000) {
      this.offsetMs += asleepMs - this.asleepMs;
      this.asleepMs = asleepMs;
    }
    const countedMs = elapsedMs + this.offsetMs;
    // A machine that started under a wrong date, and has now been put right.
    const isCorrection = Math.abs(wallMs - this.lastKnownMs) < Math.abs(countedMs - this.lastKnownMs);
    if (Math.abs(wallMs - countedMs) <= LEAP_MS || (isCorrection && elapsedMs - this.startedMs < DOUBT_MS)) return true;
    if (this.doubtedSinceMs === undefined) {
      const advice = "It is believed in an hour, or after a restart";
      this.log.error({ bySeconds: Math.round((wallMs - countedMs) / 1000) }, `The system clock has jumped. ${advice}`);
      this.doubtedSinceMs = elapsedMs;
    }
    return elapsedMs - this.doubtedSinceMs >= DOUBT_MS;
  }
}
