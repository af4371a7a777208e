import { type ContentBody, type ContentCodec, encodeContent } from "@/lib/core/content/encode";
import { mapContent } from "@/lib/core/content/fields";
import type { ContentRef } from "@/lib/core/content/ref";
import type { Digest } from "@/lib/core/crypto";
import { canonicalArguments } from "@/lib/core/effects/key";
import type { IntentlogError } from "@/lib/core/errors";
import type { Content } from "./fields";
import type { RunEvent } from "./recorded";
import type { ImportedEvent } from "./schema";

/** An event with its content taken out, ready to be chained. */
export interface PreparedEvent {
  event: RunEvent;
  /** Present where the server is to derive the step's key, which also needs the run's ancestry. */
  keyArguments?: string;
  /** Why the store refuses this event, whatever the state of its run. */
  barred?: IntentlogError;
}

export interface Preparer {
  codec: ContentCodec;
  /** The project's keyed hash. */
  keyedHash(purpose: "identity" | "salt", text: string): string;
  /** Receives the bytes of each piece of content. */
  bodies: Map<Digest, ContentBody>;
}

export function takeContent(content: Content, { codec, bodies }: Preparer): ContentRef {
  const { ref, body } = encodeContent(content, codec);
  if (body !== undefined) bodies.set(ref.digest, body);
  return ref;
}

/** An email address matches in any letter case. Any other id matches exactly. */
export function identityHash(id: string, { keyedHash }: Pick<Preparer, "keyedHash">): string {
  return keyedHash("identity", id.includes("@") ? id.trim().toLowerCase() : id);
}

/** The clear form is salted, or its digest would let anyone confirm a guessed name after erasure. */
function identity(id: string, preparer: Preparer): { hash: string; clear: Content } {
  return { hash: identityHash(id, preparer), clear: { json: { id, salt: preparer.keyedHash("salt", id) } } };
}

function withIdentities(sent: ImportedEvent, preparer: Preparer): object {
  const { runId, ...event } = sent;
  if (event.type === "goal.amended") return { ...event, by: identity(event.by, preparer) };
  if (event.type !== "run.started" && event.type !== "run.described") return event;
  return {
    ...event,
    ...(event.type === "run.started" && { runId }),
    principal: event.principal && identity(event.principal, preparer),
    subjects: event.subjects?.map((subject) => identity(subject, preparer)),
  };
}

export function prepareEvent(sent: ImportedEvent, preparer: Preparer): PreparedEvent {
  const take = (content: Content): ContentRef => takeContent(content, preparer);
  const event = mapContent(withIdentities(sent, preparer), take) as RunEvent;
  const derivesKey = sent.type === "step" && sent.idempotencyKey === true;
  return derivesKey ? { event, keyArguments: canonicalArguments(sent.args) } : { event };
}
