import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { pipeline, Readable } from "node:stream";
import { IntentlogError } from "@/lib/core/errors";
import type { Transport } from "./transport";

async function* bodyOf(incoming: IncomingMessage): AsyncGenerator<Uint8Array> {
  try {
    yield* incoming;
  } catch {
    throw new IntentlogError("unavailable", "The server's answer was cut short. Its log may have the cause.");
  }
}

function responseOf(incoming: IncomingMessage): Response {
  const status = incoming.statusCode as number;
  const body =
    status === 204 || status === 304
      ? null
      : (Readable.toWeb(Readable.from(bodyOf(incoming), { objectMode: false })) as ReadableStream);
  return new Response(body, { status, headers: incoming.headers as Record<string, string> });
}

/** Not `fetch`, which gives up after five minutes without an answer: a large import or verification takes longer. */
export function overHttp(baseUrl: string, secret: string): Transport {
  return {
    send: (path, { method, headers, body }) =>
      new Promise<IncomingMessage>((resolve, reject) => {
        const url = new URL(baseUrl.replace(/\/+$/, "") + path);
        const options = { method, headers: { ...headers, authorization: `Bearer ${secret}` } };
        const request = (url.protocol === "https:" ? https : http)(url, options, resolve);
        request.on("error", ({ message, code }: NodeJS.ErrnoException) =>
          reject(new IntentlogError("unavailable", `The server at ${url.origin} did not answer: ${message || code}.`)),
        );
        if (typeof body === "object" && Symbol.asyncIterator in body) pipeline(body, request, () => {});
        else request.end(body);
      }).then(responseOf),
    close: async () => {},
  };
}
