import { setMaxListeners } from "node:events";
import type { IncomingMessage } from "node:http";
import { setTimeout } from "node:timers/promises";
import { ToolFailure } from "@/lib/sdk";
import { type Exchange, exchange, readMessages, type StreamPlace } from "./http-exchange";
import { answerIn, idKey, type Message, parsed } from "./messages";
import { GRACE_MS, type Upstream } from "./upstream";

const RETRY_MS = 1_000;
const FAILURES_IN_A_ROW = 3;
const ignore = (): void => {};

/** The client's side of MCP's Streamable HTTP transport. */
export class HttpUpstream implements Upstream {
  readonly ended = new Promise<void>(ignore);
  private readonly closing = new AbortController();
  private readonly underWay = new Set<Promise<void>>();
  /** A pipe keeps messages in order. Here, each waits until the handshake and earlier notifications are taken. */
  private inOrder: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly url: URL,
    private readonly headers: Record<string, string>,
    private readonly receive: (text: string) => void,
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  send(message: Message): Promise<void> {
    // The server may be waiting for this answer before it finishes the handshake.
    const isAnswer = message.id !== undefined && message.method === undefined;
    const sent = isAnswer ? this.post(message) : this.inOrder.then(() => this.post(message));
    const over = sent.catch(ignore).finally(() => this.underWay.delete(over));
    this.underWay.add(over);
    if (message.id === undefined || message.method === "initialize") this.inOrder = over;
    return sent;
  }

  async close(): Promise<void> {
    await Promise.race([Promise.all(this.underWay), setTimeout(GRACE_MS)]);
    this.closing.abort();
    if (!this.headers["mcp-session-id"]) return;
    await this.ask("DELETE", {}, { signal: AbortSignal.timeout(GRACE_MS) }).catch(ignore);
  }

  private ask(method: Exchange["method"], headers: object, more: Partial<Exchange> = {}): ReturnType<typeof exchange> {
    const all = { ...this.headers, accept: "application/json, text/event-stream", ...headers };
    return exchange(this.url, { method, headers: all, signal: this.closing.signal, ...more });
  }

  private async post({ text: body, id, method }: Message): Promise<void> {
    const response = await this.ask("POST", { "content-type": "application/json" }, { body });
    const session = response.headers["mcp-session-id"];
    if (method === "initialize" && session) this.headers["mcp-session-id"] = String(session);
    if (method === "notifications/initialized") void this.follow({ retryMs: RETRY_MS }, this.receive, () => true);
    if (id !== undefined && method !== undefined) await this.answerTo(id, method, response);
    else await readMessages(response, { retryMs: RETRY_MS }, this.receive);
  }

  /** Resolves at the answer, since a server may leave the stream open after it. */
  private answerTo(id: string, method: string, response: IncomingMessage): Promise<void> {
    return new Promise((resolve, reject) => {
      let isAnswered = false;
      const take = (text: string): void => {
        const answer = answerIn(text);
        const version = method === "initialize" && answer?.result?.protocolVersion;
        if (version) this.headers["mcp-protocol-version"] = version;
        this.receive(text);
        isAnswered ||= idKey(answer?.id) === idKey(parsed(id));
        if (isAnswered) resolve();
      };
      const place: StreamPlace = { retryMs: RETRY_MS };
      const afterTheStream = async (failure?: unknown): Promise<void> => {
        if (!isAnswered && place.lastEventId) await this.follow(place, take, () => !isAnswered);
        reject(new Error(`The MCP server gave no answer${failure instanceof Error ? `: ${failure.message}` : "."}`));
      };
      readMessages(response, place, take).then(afterTheStream, afterTheStream);
    });
  }

  /** Listens for what the server sends unasked, or takes up a stream that it has cut. */
  private async follow(place: StreamPlace, take: (text: string) => void, goesOn: () => boolean): Promise<void> {
    for (let failures = 0; failures < FAILURES_IN_A_ROW && !this.closing.signal.aborted; ) {
      try {
        const response = await this.ask("GET", place.lastEventId ? { "last-event-id": place.lastEventId } : {});
        failures = 0;
        await readMessages(response, place, (text) => {
          take(text);
          if (!goesOn()) response.destroy();
        });
      } catch (error) {
        failures += error instanceof ToolFailure ? FAILURES_IN_A_ROW : 1;
      }
      if (!goesOn()) return;
      await setTimeout(place.retryMs);
    }
  }
}
