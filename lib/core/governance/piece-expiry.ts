import type { ContentClass } from "@/lib/core/content/fields";
import { type Expiry, expiryOf, longestDays, type RetentionPolicy, windowDays } from "@/lib/core/retention";
import { type RunState, toolsBefore } from "@/lib/core/run/state";
import type { Terms } from "./terms";

/** Content as one record brought it. */
export interface Arrival {
  contentClass: ContentClass;
  position: number;
  receivedAt: Date;
  tool: string | null;
}

function expiryUnder(terms: Terms, receivedAt: Date, daysUnder: (policy: RetentionPolicy) => number): Expiry | null {
  const holds = terms.holds.map(({ time }) => time);
  return expiryOf(terms.history, receivedAt.getTime(), daysUnder, holds);
}

export function ownExpiry(terms: Terms, state: RunState | null, arrival: Arrival): Expiry | null {
  const { contentClass, position, receivedAt, tool } = arrival;
  const use = { contentClass, tool, earlierTools: tool === null ? toolsBefore(state, position) : [] };
  return expiryUnder(terms, receivedAt, (policy) => windowDays(policy, use));
}

/** No reference to bytes that last came then outlasts this, whatever its tool. */
export const latestExpiry = (terms: Terms, { contentClass, receivedAt }: Arrival): Expiry | null =>
  expiryUnder(terms, receivedAt, (policy) => longestDays(policy, contentClass));

export const toolsMatter = ({ history }: Terms): boolean => history.some(({ exceptions }) => exceptions.length > 0);
