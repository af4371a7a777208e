import { Console } from "node:console";
import { Command, InvalidArgumentError } from "commander";
import { UsageError } from "@/lib/cli/failure";
import type { Lists } from "@/lib/cli/mcp/rules";
import type { OpenUpstream } from "@/lib/cli/mcp/upstream";
import { wholeNumber } from "@/lib/cli/options";

interface Options extends Lists {
  url?: string;
  headerEnv?: Record<string, string>;
  policy?: string;
  timeout: number;
  runId?: string;
  end?: boolean;
  taskId?: string;
  goal: string;
  agent: string;
}

const names = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(/[\s,]+/).filter(Boolean)];

/** The value comes from the environment, since other users can read a command line. */
function header(text: string, earlier = {}): Record<string, string> {
  const [, name, variable = ""] = /^([\w-]+)=(\w+)$/.exec(text) ?? [];
  const value = process.env[variable]?.trim();
  if (!name || !value) throw new InvalidArgumentError("It must be HEADER=VARIABLE, and the variable must be set.");
  return { ...earlier, [name.toLowerCase()]: value };
}

async function upstreamOf([program, ...args]: string[], { url, headerEnv }: Options): Promise<OpenUpstream> {
  if (program && !url && !headerEnv) return (await import("@/lib/cli/mcp/stdio-upstream")).stdioUpstream(program, args);
  if (program || !url) throw new UsageError("Name one MCP server: a command after --, or --url with any --header-env.");
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UsageError("--url must start with http:// or https://.");
  const { HttpUpstream } = await import("@/lib/cli/mcp/http-upstream");
  return (receive) => new HttpUpstream(new URL(url), { ...headerEnv }, receive);
}

async function run(command: string[], options: Options): Promise<void> {
  // Standard output is the client's, whatever a policy prints.
  globalThis.console = new Console(process.stderr);
  const upstream = await upstreamOf(command, options);
  if (!process.env.INTENTLOG_URL || !process.env.INTENTLOG_API_KEY) {
    throw new UsageError("Set INTENTLOG_URL, and INTENTLOG_API_KEY to a key with the ingest scope.");
  }
  const [{ connect }, { HeldRun }, { relay }, { loadPolicy, policyOf }] = await Promise.all([
    import("@/lib/sdk"),
    import("@/lib/cli/mcp/held-run"),
    import("@/lib/cli/mcp/proxy"),
    import("@/lib/cli/mcp/rules"),
  ]);
  const { runId, taskId, goal, agent, timeout } = options;
  const policy = policyOf(options, options.policy ? await loadPolicy(options.policy) : undefined);
  const held = new HeldRun(connect(), { runId, taskId, goal, agent, policy, labels: { via: "mcp-proxy" } });
  const failure = await relay(held, { ...options, timeout: timeout || undefined }, upstream);
  // A client that has crashed looks just like one that has finished, so a run that can be found again stays open.
  const staysOpen = runId !== undefined && (failure || !options.end);
  await held.leave(staysOpen ? undefined : failure ? "error" : "completed");
  if (failure) throw failure;
}

export const mcpProxyCommand = new Command("mcp-proxy")
  .description("record and guard the tool calls between an MCP client and a server")
  .argument("[command...]", "the server's command, after --")
  .option("--url <url>", "a Streamable HTTP server, in place of a command")
  .option("--header-env <header=variable>", "a header for that server, from the environment", header)
  .option("--read <tools>", "tools that change nothing. Names take commas and *", names)
  .option("--once <tools>", "tools that run once in a run for the same arguments", names)
  .option("--deny <tools>", "tools that are never run", names)
  .option("--allow <tools>", "deny every other tool", names)
  .option("--policy <file>", "a module whose default export decides on each call")
  .option("--timeout <seconds>", "for each call (default: 300 for --once tools, else none)", wholeNumber(86_400))
  .option("--run-id <id>", "start or resume this run, and leave it open")
  .option("--end", "end that run when the client leaves")
  .option("--task-id <id>", "the task (default: the run's id)")
  .option("--goal <text>", "what the user asked for", "Not recorded: an MCP proxy does not see the prompt.")
  .option("--agent <name>", "the client's name", "mcp-client")
  .passThroughOptions()
  .action(run);
