import { projectHref } from "@/components/shell/href";
import { ADAPTERS, environment, exporterSettings, FIRST_AGENT, firstEvents, INSTALL, mcpSettings } from "./snippets";

export interface Way {
  name: string;
  label: string;
  /** Whom it suits, in a few words. */
  suits: string;
  text: string;
  manual: string;
  /** Code to copy, by caption. */
  snippets: (baseUrl: string) => Record<string, string>;
}

export const WAYS: [Way, ...Way[]] = [
  {
    name: "sdk",
    label: "SDK",
    suits: "Your own loop, in Node",
    text: "Your policy decides each call, and its record is durable before the tool runs. After a crash, the same code resumes the run and repeats no effect.",
    manual: "docs/sdk.md",
    snippets: (baseUrl) => ({ Install: INSTALL, Environment: environment(baseUrl), "agent.mjs": FIRST_AGENT }),
  },
  {
    name: "frameworks",
    label: "Framework adapters",
    suits: "Vercel AI SDK, LangChain, LangGraph, OpenAI Agents",
    text: 'Set up the SDK, and call your framework inside log.run. In effects, say of each tool whether it is "read", "once" or "repeatable".',
    manual: "docs/adapters.md",
    snippets: () => ADAPTERS,
  },
  {
    name: "mcp",
    label: "MCP proxy",
    suits: "Any MCP client, with no new code",
    text: "Put the proxy in front of the server's command. It records each tool call, and can deny it or keep it from running twice.",
    manual: "docs/mcp.md",
    snippets: (baseUrl) => ({ "The client's settings": mcpSettings(baseUrl) }),
  },
  {
    name: "opentelemetry",
    label: "OpenTelemetry",
    suits: "An agent that already emits traces",
    text: "Each trace becomes a run. A span arrives after its tool has run, so these runs can be audited, but not halted or resumed.",
    manual: "docs/opentelemetry.md",
    snippets: (baseUrl) => ({ Environment: environment(baseUrl), Exporter: exporterSettings(baseUrl) }),
  },
  {
    name: "http",
    label: "HTTP API",
    suits: "Python, or any other language",
    text: "The executor sends an event before each tool call, and another with its result. This records a whole run.",
    manual: "docs/http-api.md",
    snippets: (baseUrl) => ({ Environment: environment(baseUrl), Request: firstEvents(baseUrl) }),
  },
];

export const wayHref = (project: string, { name }: Way): string =>
  projectHref(project, "/settings/connect", { via: name });
