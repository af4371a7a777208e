import type { Database } from "@/db/database";
import type { Replica } from "@/db/open-replica";
import type { Derived } from "./derived";
import type { Keys } from "./keys";
import type { Log } from "./log";
import type { Metrics } from "./metrics";
import type { Settings } from "./settings";
import type { SteadyClock } from "./steady-clock";

/** All that is open in a process. Features take it as an argument and hold no state of their own. */
export interface Context {
  settings: Settings;
  db: Database;
  /** Read it only through `fromReplica`. */
  replica?: Replica;
  keys: Keys;
  log: Log;
  /** Present where they can be scraped. */
  metrics?: Metrics;
  derived: readonly Derived[];
  now(): Date;
  /** In a server, what stands behind `now`. */
  clock?: SteadyClock;
  /** The address for links in terminals and messages. */
  baseUrl: string;
  /** A feature's one queue or cache, made on first use. */
  shared<Value>(name: string, create: () => Value): Value;
}

// Next bundles its own copy of every module, so a module variable would not reach the pages.
const SLOT = Symbol.for("intentlog.context");

const slots = globalThis as { [SLOT]?: Context };

export function shareContext(context: Context): void {
  slots[SLOT] = context;
}

/** For pages and server actions. */
export function sharedContext(): Context {
  const context = slots[SLOT];
  if (!context) throw new Error("The dashboard runs only inside `intentlog serve`.");
  return context;
}
