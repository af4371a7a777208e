import type { ImportedEvent } from "@/lib/core/events/schema";
import type { Json } from "@/lib/core/json/value";
import { OpenCalls } from "./open-calls";
import { contentOf, nameOf, readsAsError } from "./source-values";
import type { Call, Message, Result, RunOutcome, RunStart, Turn } from "./transcript";

type Body<Event = ImportedEvent> = Event extends unknown ? Omit<Event, "runId" | "id"> : never;

/** Turns a transcript into events. An event depends only on what came before it, so a longer transcript adds events. */
export class RunWriter {
  private readonly calls = new OpenCalls();
  private events = 0;
  private steps = 0;
  private replyId?: string;
  private observation: Json[] = [];
  private unseen: Json[] = [];

  constructor(private readonly run: RunStart) {}

  start(): ImportedEvent {
    const { goal, taskIsInferred, ...fields } = this.run;
    const inferred = [...(goal ? ["goal" as const] : []), ...(taskIsInferred ? ["taskId" as const] : [])];
    return this.event({
      type: "run.started",
      ...fields,
      goal: goal ? contentOf(goal) : undefined,
      inferred: inferred.length > 0 ? inferred : undefined,
    });
  }

  *add({ byModel, replyId, at, entries }: Turn): Generator<ImportedEvent> {
    if (byModel && (replyId === undefined || replyId !== this.replyId)) {
      this.replyId = replyId;
      this.calls.startTurn();
      this.observe();
    }
    for (const entry of entries) {
      const body =
        entry.kind === "call" ? this.step(entry) : entry.kind === "result" ? this.result(entry) : this.message(entry);
      yield this.event({ ...body, at });
      // A server tool answers inside the reply, and the model reads that before it goes on.
      if (byModel && entry.kind === "result") this.observe();
    }
  }

  complete(outcome: RunOutcome = {}): ImportedEvent {
    return this.event({ type: "import.completed", ...outcome }, `end-${this.events}`);
  }

  private observe(): void {
    if (this.unseen.length > 0) [this.observation, this.unseen] = [this.unseen, []];
  }

  private message({ role, body }: Message): Body {
    if (role !== "assistant") this.unseen.push({ role, content: body });
    return { type: "message", role, content: contentOf(body) };
  }

  private step(call: Call): Body {
    this.calls.add(call, ++this.steps);
    return {
      type: "step",
      step: this.steps,
      tool: nameOf(call.tool) ?? "(unnamed)",
      args: contentOf(call.args),
      ...(this.observation.length > 0 && { observation: { json: this.observation }, inferred: ["observation"] }),
    };
  }

  private result(result: Result): Body {
    const { body, failed } = result;
    const call = this.calls.answer(result);
    const tool = call?.tool ?? result.tool ?? null;
    this.unseen.push({ role: "tool", tool, content: body });
    if (!call) {
      const resultWithoutCall = { callId: result.callId ?? null, tool, content: body };
      return { type: "message", role: "system", content: { json: { resultWithoutCall } } };
    }
    const looksFailed = failed === undefined && readsAsError(body);
    return {
      type: "step.result",
      step: call.step,
      status: failed || looksFailed ? "error" : "ok",
      result: contentOf(body),
      inferred: looksFailed ? ["status"] : undefined,
    };
  }

  private event(body: Body, id = String(++this.events)): ImportedEvent {
    const fields = Object.entries(body).filter(([, value]) => value !== undefined);
    return { runId: this.run.runId, id, ...Object.fromEntries(fields) } as ImportedEvent;
  }
}
