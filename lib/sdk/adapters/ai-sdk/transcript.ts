import { asSchema, type LanguageModelMiddleware, type ModelMessage, type Tool, type ToolExecutionOptions } from "ai";
import { type ModelTurn, plainContent, type Said } from "@/lib/sdk/adapters/bridge/turn";

type ReplyPart = Awaited<ReturnType<Required<LanguageModelMiddleware>["wrapGenerate"]>>["content"][number];

function saidIn({ role, content }: ModelMessage): Said[] {
  if (role !== "tool") return [{ role, content: plainContent(content) }];
  return content.flatMap((part) =>
    part.type === "tool-result"
      ? [{ role, tool: part.toolName, content: "value" in part.output ? part.output.value : part.output }]
      : [],
  );
}

/** A call that waited for approval runs in a later request, whose messages go on past the turn that made it. */
function beforeTheTurn(messages: ModelMessage[]): ModelMessage[] {
  const last = messages.at(-1);
  const isApproval = last?.role === "tool" && last.content.some(({ type }) => type === "tool-approval-response");
  if (!isApproval) return messages;
  return messages.slice(
    0,
    messages.findLastIndex(({ role }) => role === "assistant"),
  );
}

/** Text that the tool's schema refuses was repaired, and the record must hold what runs. */
async function isAccepted(text: string, { inputSchema }: Tool): Promise<boolean> {
  try {
    const value = JSON.parse(text);
    return (await asSchema(inputSchema).validate?.(value))?.success ?? true;
  } catch {
    return false;
  }
}

/** Listens at the model, the only place where its whole prompt and its own argument text can be seen. */
export class Transcript {
  /** By call id. Null where two calls share one, since either text could be either's. */
  private readonly written = new Map<string, { tool: string; text: string; turn: ModelTurn } | null>();
  private readonly turns = new WeakMap<ModelMessage[], ModelTurn>();
  readonly middleware: LanguageModelMiddleware;

  constructor(beforeEachTurn: () => void) {
    const listener = (prompt: ModelMessage[]): ((part: ReplyPart) => void) => {
      beforeEachTurn();
      const turn = { prompt: prompt.flatMap(saidIn) };
      return (part) => {
        if (part.type !== "tool-call") return;
        const { toolCallId: id, toolName: tool, input: text } = part;
        this.written.set(id, this.written.has(id) ? null : { tool, text, turn });
      };
    };
    this.middleware = {
      specificationVersion: "v3",
      async wrapGenerate({ doGenerate, params }) {
        const hear = listener(params.prompt);
        const result = await doGenerate();
        result.content.forEach(hear);
        return result;
      },
      async wrapStream({ doStream, params }) {
        const hear = listener(params.prompt);
        const { stream, ...rest } = await doStream();
        const tap = new TransformStream({
          transform(part, controller) {
            hear(part);
            controller.enqueue(part);
          },
        });
        return { ...rest, stream: stream.pipeThrough(tap) };
      },
    };
  }

  async take(
    name: string,
    tool: Tool,
    { toolCallId, messages }: ToolExecutionOptions,
  ): Promise<{ turn: ModelTurn; argsText?: string }> {
    const written = this.written.get(toolCallId);
    this.written.delete(toolCallId);
    const cursor = beforeTheTurn(messages);
    const turn = written?.turn ?? this.turns.get(messages) ?? { prompt: cursor.flatMap(saidIn) };
    turn.cursor = cursor;
    this.turns.set(messages, turn);
    const isAsWritten = written?.tool === name && (await isAccepted(written.text, tool));
    return { turn, argsText: isAsWritten ? written.text : undefined };
  }
}
