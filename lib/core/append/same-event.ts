import { mapContent } from "@/lib/core/content/fields";
import type { RecordedEvent } from "@/lib/core/events/recorded";
import { canonicalJson } from "@/lib/core/json/canonical";

/** Whether or not bytes came with it, and whatever became of them, content is the same if its digest is. */
const comparable = (event: object): string => canonicalJson(mapContent(event, ({ digest }) => digest));

export const isSameEvent = (stored: RecordedEvent, sent: RecordedEvent): boolean =>
  comparable(stored) === comparable(sent);

function inUtc(event: RecordedEvent): object {
  const { at, expiresAt } = event as { at?: string; expiresAt?: string };
  return { ...event, at: at && Date.parse(at), expiresAt: expiresAt && Date.parse(expiresAt) };
}

/** A file that another tool has saved again may spell the same instants another way. */
export const isSameInFile = (stored: RecordedEvent, sent: RecordedEvent): boolean =>
  comparable(inUtc(stored)) === comparable(inUtc(sent));
