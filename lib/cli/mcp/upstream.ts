import type { Message } from "./messages";

/** The MCP server behind the proxy. */
export interface Upstream {
  /** Rejects if no answer can come. A retryable `ToolFailure` means that the server never took the message. */
  send(message: Message): Promise<void>;
  /** Rejects if the server goes away. */
  ended: Promise<void>;
  close(): Promise<void>;
}

export type OpenUpstream = (receive: (text: string) => void) => Upstream;

/** A client waits two seconds before it signals the proxy, and two more before it kills it. */
export const GRACE_MS = 1_000;
