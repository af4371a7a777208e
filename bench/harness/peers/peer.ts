import type { SpanEncoder, SpanWork } from "@/bench/harness/spans";

/** The command that starts a peer, and how to talk to it then. Every address is on loopback. */
export interface Launch {
  args: string[];
  env: Record<string, string>;
  /** Answers 200 once it is ready. */
  healthUrl: string;
  /** Resolves once the spans can be read. */
  send(work: SpanWork): Promise<void>;
  spansIn(traceId: string): Promise<number>;
  pageOf(traceId: string): string;
}

/** Another product that stores traces. */
export interface Peer {
  name: string;
  /** Looked for on PATH, unless the variable `setting` gives its path. */
  program: string;
  setting: string;
  encode: SpanEncoder;
  /** `folder` is for its data. `address` gives an unused `127.0.0.1:PORT` each time. */
  launch(folder: string, address: () => Promise<string>): Promise<Launch>;
}

export interface RunningPeer extends Pick<Launch, "send" | "pageOf"> {
  folder: string;
  /** Fails unless it holds every span of the work. */
  countBack(work: SpanWork): Promise<void>;
  /** Lets it write out what it holds. */
  stop(): Promise<void>;
}
