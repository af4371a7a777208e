import { type Model, type ModelRequest, type protocol, setTracingDisabled, Usage } from "@openai/agents";
import { asText, newCallId, type Script } from "./script";

// The framework sends traces to OpenAI unless it is told not to.
setTracingDisabled(true);

export function scriptedModel(script: Script): Model {
  function outputFor({ input }: ModelRequest): protocol.OutputModelItem[] {
    const results = [input].flat().flatMap((item) => {
      if (typeof item === "string" || item.type !== "function_call_result") return [];
      return asText(Object(item.output).text ?? item.output);
    });
    const reply = script(results);
    if (typeof reply === "string") {
      return [
        { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text: reply }] },
      ];
    }
    return reply.map(({ tool, argsText }) => ({
      type: "function_call",
      callId: newCallId(),
      name: tool,
      arguments: argsText,
    }));
  }
  return {
    getResponse: async (request) => ({ usage: new Usage(), output: outputFor(request) }),
    async *getStreamedResponse(request) {
      const usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 };
      yield { type: "response_done", response: { id: newCallId(), usage, output: outputFor(request) } };
    },
  };
}
