import type { ContentClass } from "@/lib/core/content/fields";
import { formatBytes } from "@/lib/core/limits";
import { type ContentUse, DAY_MS, expiryOf, type RetentionPolicy, windowDays } from "@/lib/core/retention";
import { plural } from "@/lib/core/text";

export interface Amount {
  pieces: number;
  bytes: number;
}

/** Stored pieces that retention treats alike. */
export interface Stock extends Amount, ContentUse {
  receivedMs: number;
  isHeld: boolean;
}

export type ByClass = Partial<Record<ContentClass, Amount>>;

export interface Inventory {
  live: Amount;
  /** Part of `live`. */
  held: Amount;
  /** Expired, unreadable, and waiting for the sweep. */
  unswept: Amount;
  /** Live content by its age, and by the time that it has left. The last band has no upper end. */
  byAge: Band[];
  byTimeLeft: Band[];
}

/** How many runs a count reached in the time that it had. Unless it is complete, its figures are lower bounds. */
export interface Coverage {
  complete: boolean;
  countedRuns: number;
  allRuns: number;
}

export interface Band {
  underDays: number | null;
  classes: ByClass;
}

const BANDS = [1, 7, 30, 90, 365, null];

export const NOTHING: Amount = { pieces: 0, bytes: 0 };

export const plus = (a: Amount, b: Amount): Amount => ({ pieces: a.pieces + b.pieces, bytes: a.bytes + b.bytes });

function addToBand(bands: Band[], ms: number, stock: Stock): void {
  const { classes } = bands.find(({ underDays }) => underDays === null || ms < underDays * DAY_MS) as Band;
  classes[stock.contentClass] = plus(classes[stock.contentClass] ?? NOTHING, stock);
}

export function inventoryOf(stocks: readonly Stock[], history: readonly RetentionPolicy[], nowMs: number): Inventory {
  const bands = (): Band[] => BANDS.map((underDays) => ({ underDays, classes: {} }));
  const inventory = { live: NOTHING, held: NOTHING, unswept: NOTHING, byAge: bands(), byTimeLeft: bands() };
  for (const stock of stocks) {
    const expiry = stock.isHeld ? null : expiryOf(history, stock.receivedMs, (policy) => windowDays(policy, stock));
    if (expiry && expiry.atMs <= nowMs) {
      inventory.unswept = plus(inventory.unswept, stock);
      continue;
    }
    inventory.live = plus(inventory.live, stock);
    if (stock.isHeld) inventory.held = plus(inventory.held, stock);
    addToBand(inventory.byAge, nowMs - stock.receivedMs, stock);
    if (expiry) addToBand(inventory.byTimeLeft, expiry.atMs - nowMs, stock);
  }
  return inventory;
}

/** The times of receipt on either side of which a piece may stand differently now. */
export function turningPoints(
  history: readonly RetentionPolicy[],
  windows: readonly number[],
  nowMs: number,
): number[] {
  const moments = [nowMs, ...history.slice(1).map(({ effectiveAt }) => Date.parse(effectiveAt))];
  const days = [...new Set([...windows, ...BANDS.filter((band) => band !== null)])];
  return [...new Set(moments.flatMap((moment) => days.map((window) => moment - window * DAY_MS + 1)))].sort(
    (a, b) => a - b,
  );
}

export const describeAmount = ({ pieces, bytes }: Amount): string =>
  `${plural(pieces, "piece")} (${formatBytes(bytes)})`;

export const describeCoverage = ({ countedRuns, allRuns }: Coverage): string =>
  `Time ran out ${countedRuns === 0 ? "inside the oldest run" : `after the oldest ${plural(countedRuns, "run")}`} of ${allRuns.toLocaleString("en-US")}, so the real figures are higher.`;
