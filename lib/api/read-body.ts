import type { IncomingMessage } from "node:http";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { IntentlogError, isIntentlogError } from "@/lib/core/errors";
import { parseJson } from "@/lib/core/json/parse";
import type { Json } from "@/lib/core/json/value";
import { formatBytes, LIMITS } from "@/lib/core/limits";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** A pipeline that stops early destroys its source, and the connection's next request would wait behind the unread rest. */
async function* shielded(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield chunk;
}

/** Over HTTP, Node's own stream is read directly: wrapping it as a web stream costs more than a small request does. */
export async function* bodyChunks(request: Request, incoming?: IncomingMessage): AsyncGenerator<Uint8Array> {
  const encoding = request.headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding !== "identity" && encoding !== "gzip") {
    throw new IntentlogError("unsupported_media_type", "The body must be plain or gzip.");
  }
  // A refusal must leave the socket open, or the client would never hear it.
  const raw = incoming?.iterator({ destroyOnReturn: false }) ?? request.body ?? [];
  try {
    yield* encoding === "gzip" ? pipeline(shielded(raw), createGunzip(), () => {}) : raw;
  } catch (error) {
    if (isIntentlogError(error)) throw error;
    throw new IntentlogError(
      "invalid_request",
      `The body was cut short${encoding === "gzip" ? ", or is not gzip" : ""}.`,
    );
  }
}

/** The limit applies after decompression, and reading stops as soon as it is passed. */
export async function readBytes(request: Request, chunks: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const refuseOver = (size: number): void => {
    if (size <= LIMITS.requestBytes) return;
    throw new IntentlogError(
      "too_large",
      `The body is larger than ${formatBytes(LIMITS.requestBytes)}. Send it in parts.`,
    );
  };
  refuseOver(Number(request.headers.get("content-length") ?? 0));
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    refuseOver(size);
    parts.push(chunk);
  }
  return Buffer.concat(parts, size);
}

export function decodeJson(bytes: Uint8Array): Json {
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new IntentlogError("invalid_json", "The body is not valid UTF-8.");
  }
  return text === "" ? {} : parseJson(text);
}
