import type { Db } from "@/db/database";
import { type ContentClass, contentFields, mapContent } from "@/lib/core/content/fields";
import type { ContentRef, ContentView } from "@/lib/core/content/ref";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import type { Viewed } from "@/lib/core/run/views";
import type { Context } from "@/lib/server/context";
import { type Holder, holdingsOf, stateOf } from "./holdings";
import { referencesOf, standings } from "./references";

/** Copies an event with a state beside each reference. */
type Viewer = <Event extends object>(event: Event) => Viewed<Event>;

/** For the records' own references, each of which is judged by its own window. */
export async function recordViewer(
  ctx: Context,
  db: Db,
  holder: Holder,
  records: readonly LedgerRecord[],
): Promise<Viewer> {
  const references = referencesOf(holder, records);
  const digests = references.flatMap(({ ref }) => ref.digest ?? []);
  const found = await standings(ctx, db, references, await holdingsOf(ctx, db, holder, digests));
  const byRef = new Map(references.map(({ ref }, index) => [ref, found[index]]));
  const now = ctx.now();
  return (event) => mapContent(event, (ref): ContentView => ({ ...ref, ...stateOf(ref, byRef.get(ref), now) }));
}

/** For what a run goes on stating, such as its goal. That lasts as long as the run holds the bytes. */
export async function contentViewer(ctx: Context, db: Db, holder: Holder, events: readonly object[]): Promise<Viewer> {
  const digests = events.flatMap(contentFields).flatMap(({ ref }) => ref.digest ?? []);
  const holdings = await holdingsOf(ctx, db, holder, digests);
  const byKey = new Map(holdings.map((holding) => [`${holding.contentClass}/${holding.digest}`, holding]));
  const view = (ref: ContentRef, contentClass: ContentClass): ContentView => ({
    ...ref,
    ...stateOf(ref, byKey.get(`${contentClass}/${ref.digest}`), ctx.now()),
  });
  return (event) => mapContent(event, view);
}
