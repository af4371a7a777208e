import { type LanguageModel, simulateReadableStream } from "ai";
import { asText, newCallId, type Script } from "./script";

type Model = Extract<LanguageModel, { specificationVersion: "v3" }>;
type Reply = Awaited<ReturnType<Model["doGenerate"]>>;

const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

export function scriptedModel(script: Script): Model {
  const doGenerate: Model["doGenerate"] = async ({ prompt }): Promise<Reply> => {
    const parts = prompt.flatMap((message) => (message.role === "tool" ? message.content : []));
    const reply = script(parts.flatMap((part) => ("output" in part ? asText(Object(part.output).value) : [])));
    const isAnswer = typeof reply === "string";
    return {
      content: isAnswer
        ? [{ type: "text", text: reply }]
        : reply.map(({ tool, argsText }) => ({
            type: "tool-call",
            toolCallId: newCallId(),
            toolName: tool,
            input: argsText,
          })),
      finishReason: { unified: isAnswer ? "stop" : "tool-calls", raw: undefined },
      usage,
      warnings: [],
    };
  };
  return {
    specificationVersion: "v3",
    provider: "scripted",
    modelId: "scripted",
    supportedUrls: {},
    doGenerate,
    async doStream(options) {
      const { content, finishReason } = await doGenerate(options);
      const parts = content.flatMap((part): object[] =>
        part.type === "text"
          ? ["text-start", "text-delta", "text-end"].map((type) => ({ type, id: "1", delta: part.text }))
          : [part],
      );
      const chunks = [...parts, { type: "finish", finishReason, usage }] as never[];
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  };
}
