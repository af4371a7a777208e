import { type AgentMiddleware, createMiddleware } from "langchain";
import type { Run } from "@/lib/sdk/runs/run";
import { type AdapterOptions, Bridge } from "./bridge/bridge";
import { ToolCalls } from "./lang/tool-calls";

/** Middleware for `createAgent`. List it last, so that it sees each prompt and each call as they are really made. */
export function guard(run: Run, options: AdapterOptions): AgentMiddleware {
  const bridge = new Bridge(run, options);
  const calls = new ToolCalls(bridge);
  return createMiddleware({
    name: "intentlog",
    async wrapModelCall(request, handler) {
      const { systemMessage, messages, tools } = request;
      await bridge.stopping(async () => {
        for (const tool of tools as { name?: string; type?: string }[]) {
          const name = String(tool.name ?? tool.type);
          if ("invoke" in tool) bridge.optionsOf(name);
          else bridge.requireUnrecorded(name, "the provider runs it");
        }
      });
      const reply = await handler(request);
      calls.heard(reply, systemMessage.text ? [systemMessage, ...messages] : messages);
      return reply;
    },
    wrapToolCall: (request, handler) =>
      calls.guard(
        { call: request.toolCall, isKnown: request.tool !== undefined, messages: request.state.messages },
        async () => handler(request),
      ),
  });
}
