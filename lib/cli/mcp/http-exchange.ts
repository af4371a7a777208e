import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { createParser } from "eventsource-parser";
import { formatBytes, LIMITS } from "@/lib/core/limits";
import { ToolFailure } from "@/lib/sdk";

const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"];

/** A 302 or 303 may follow a request that was carried out, and a gateway's 408 or 499 one that still is. */
const isTurnedAway = (status: number): boolean => status < 500 && ![302, 303, 408, 499].includes(status);

/** Where a stream of events stands, so that it can be taken up again. */
export interface StreamPlace {
  lastEventId?: string;
  retryMs: number;
}

export interface Exchange {
  method: "GET" | "POST" | "DELETE";
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** Not `fetch`, which gives up on a tool after five minutes. No redirect is followed, so no header goes elsewhere. */
export function exchange(url: URL, { body, ...options }: Exchange): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const request = (url.protocol === "https:" ? https : http)(url, options, (response) => {
      const { statusCode = 0 } = response;
      if (statusCode < 300) return resolve(response);
      response.resume();
      const message = `The MCP server answered HTTP ${statusCode}.`;
      reject(isTurnedAway(statusCode) ? new ToolFailure(message, { retryable: true }) : new Error(message));
    });
    request.on("error", ({ code = "" }: NodeJS.ErrnoException) => {
      const message = `The MCP server at ${url.origin} did not answer (${code}).`;
      reject(NEVER_CONNECTED.includes(code) ? new ToolFailure(message, { retryable: true }) : new Error(message));
    });
    request.end(body);
  });
}

/** Hands over each message of a response, which is one JSON text or a stream of events. */
export async function readMessages(
  response: IncomingMessage,
  place: StreamPlace,
  take: (text: string) => void,
): Promise<void> {
  // In JSON a line break can only be spacing, and on the way to the client it would end the message.
  const give = (text: string): unknown => text.trim() && take(text.replace(/[\r\n]+/g, " "));
  let body = "";
  let held = 0;
  const events = createParser({
    onEvent({ id, event = "message", data }) {
      held = 0;
      place.lastEventId = id ?? place.lastEventId;
      if (event === "message") give(data);
    },
    onComment() {
      held = 0;
    },
    onRetry(ms) {
      place.retryMs = ms;
    },
  });
  const type = response.headers["content-type"]?.toLowerCase() ?? "";
  for await (const chunk of response.setEncoding("utf8")) {
    held += chunk.length;
    if (held > LIMITS.requestBytes)
      throw new Error(`An MCP message is longer than ${formatBytes(LIMITS.requestBytes)}.`);
    if (type.startsWith("text/event-stream")) events.feed(chunk);
    else if (type.startsWith("application/json")) body += chunk;
  }
  give(body);
}
