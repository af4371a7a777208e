import { digestOf, type Sha256 } from "@/lib/core/crypto";
import type { Content } from "@/lib/core/events/fields";
import { canonicalJson } from "@/lib/core/json/canonical";
import { parseJson } from "@/lib/core/json/parse";
import { LIMITS } from "@/lib/core/limits";
import { type ContentRef, NO_DIGEST } from "./ref";

/** Content's bytes. Text stands for its UTF-8, so that it is encoded only once, on its way to the store. */
export type ContentBody = string | Uint8Array;

export interface ContentCodec {
  sha256: Sha256;
  byteLength(body: ContentBody): number;
  fromBase64(base64: string): Uint8Array;
  toBase64(bytes: Uint8Array): string;
}

function bodyOf(content: Exclude<Content, { digest: string }>, codec: ContentCodec): [ContentBody, string] {
  if ("json" in content) return [canonicalJson(content.json), "json"];
  if ("base64" in content) return [codec.fromBase64(content.base64), content.mediaType];
  // Half a surrogate pair has no UTF-8 form. As a JSON string it is escaped, and so survives exactly.
  return content.text.isWellFormed() ? [content.text, "text"] : [canonicalJson(content.text), "json"];
}

export function encodeContent(content: Content, codec: ContentCodec): { ref: ContentRef; body?: ContentBody } {
  if ("digest" in content) {
    const { digest, size } = content;
    return { ref: { digest, size, withheld: digest === NO_DIGEST ? "not_recorded" : "digest_only" } };
  }
  const [body, type] = bodyOf(content, codec);
  const ref: ContentRef = { digest: digestOf(body, codec.sha256), size: codec.byteLength(body), type };
  return ref.size > LIMITS.contentBytes ? { ref: { ...ref, withheld: "too_large" } } : { ref, body };
}

/** Text as it was stored: a leading byte order mark is part of it. */
export const decodeText = (bytes: Uint8Array): string => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);

/** Content in the form in which it was sent, or its bare digest where the bytes are gone. */
export function decodeContent(ref: ContentRef, bytes: Uint8Array | undefined, codec: ContentCodec): Content {
  if (!bytes) return { digest: ref.digest, size: ref.size };
  if (ref.type === "json") return { json: parseJson(decodeText(bytes)) };
  if (ref.type === "text") return { text: decodeText(bytes) };
  return { base64: codec.toBase64(bytes), mediaType: ref.type ?? "application/octet-stream" };
}
