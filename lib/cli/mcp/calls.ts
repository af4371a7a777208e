import { warn } from "@/lib/cli/output";
import { type CallOutcome, ToolFailure } from "@/lib/sdk";
import { messageOf } from "@/lib/sdk/adapters/bridge/notice";
import { ownResult, resultIn } from "./answers";
import type { HeldRun } from "./held-run";
import { membersOf } from "./members";
import { type Answer, errorAnswer, idKey, parsed, RPC, resultAnswer, type ToolCall } from "./messages";
import { effectOf, type Lists } from "./rules";
import type { Upstream } from "./upstream";

interface Pending {
  isCancelled?: boolean;
  /** The server's answer, which the client gets once it is recorded. */
  answer?: string;
  /** There once the call has gone to the server. */
  hear?(text: string, answer: Answer): void;
  fail?(error: unknown): void;
}

/** Takes each tool call through the record to the server, and back. */
export class Calls {
  private readonly pending = new Map<string, Pending>();
  /** The proxy cannot see the model. The nearest thing to an observation is what it has answered since the last call. */
  private answered: string[] = [];
  private observation = "[]";

  constructor(
    private readonly run: HeldRun,
    private readonly options: Lists & { timeout?: number },
    private readonly send: Upstream["send"],
  ) {}

  /** Gives the answer for the client, or nothing if the client has cancelled. It never rejects. */
  async make(call: ToolCall): Promise<string | undefined> {
    const key = idKey(parsed(call.id));
    if (this.pending.has(key)) return errorAnswer(call.id, { code: RPC.request, message: "That id is in use." });
    const pending: Pending = {};
    this.pending.set(key, pending);
    if (this.answered.length > 0) this.observation = `[${this.answered.splice(0)}]`;

    const answer = await this.record(call, pending, this.observation).then(
      (outcome) => pending.answer ?? resultAnswer(call.id, ownResult(outcome)),
      (error: unknown) => {
        const message = `intentlog did not run this call: ${messageOf(error)}`;
        warn(message);
        return errorAnswer(call.id, { code: RPC.internal, message, data: { code: Object(error).code } });
      },
    );
    // A call that timed out stays, so that its late answer is recorded and the client gets no second one.
    if (!pending.hear || pending.answer) this.pending.delete(key);
    if (pending.isCancelled) return undefined;
    const members = membersOf(answer);
    this.answered.push(
      `{"tool":${JSON.stringify(call.tool)},"content":${members?.get("result") ?? members?.get("error") ?? answer}}`,
    );
    return answer;
  }

  /** Says whether the answer is that of a tool call. */
  hear(text: string, answer: Answer): boolean {
    const key = idKey(answer.id);
    const hear = this.pending.get(key)?.hear;
    if (!hear) return false;
    this.pending.delete(key);
    hear(text, answer);
    return true;
  }

  cancel(id: unknown): void {
    const pending = this.pending.get(idKey(id));
    if (pending) pending.isCancelled = true;
    pending?.fail?.(new Error("The client cancelled this call."));
  }

  /** The server has gone, so nothing more will be heard or sent. */
  abandon(): void {
    for (const { fail } of this.pending.values()) fail?.(new Error("The MCP server stopped before it answered."));
  }

  private record(call: ToolCall, pending: Pending, observation: string): Promise<CallOutcome<string>> {
    const { tool, argsText } = call;
    const options = { ...effectOf(this.options, tool), timeoutSeconds: this.options.timeout };
    const forward = async (): Promise<string> => {
      if (pending.isCancelled) throw new ToolFailure("The client cancelled this call.", { retryable: true });
      const [text, answer] = await new Promise<[string, Answer]>((resolve, reject) => {
        pending.hear = (...heard) => resolve(heard);
        pending.fail = (error) => {
          pending.hear = undefined;
          reject(error);
        };
        this.send(call).catch(pending.fail);
      });
      pending.answer = text;
      return resultIn(text, answer, options.effect);
    };
    return this.run.use((run) => run.call({ ...options, tool, argsText, observation }, forward));
  }
}
