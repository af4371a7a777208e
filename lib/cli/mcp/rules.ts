import { hash } from "node:crypto";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { UsageError } from "@/lib/cli/failure";
import type { Policy, ToolOptions } from "@/lib/sdk";

/** Tool names, in which `*` stands for anything. */
export interface Lists {
  read?: string[];
  once?: string[];
  allow?: string[];
  deny?: string[];
}

function matches(pattern: string, tool: string): boolean {
  const literals = pattern.split("*").map((literal) => literal.replace(/[^\w]/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`, "s").test(tool);
}

const isListed = (patterns: string[] | undefined, tool: string): boolean =>
  patterns?.some((pattern) => matches(pattern, tool)) ?? false;

/** A server's own `readOnlyHint` is not trusted. A tool that is not listed counts as a write, and always runs. */
export function effectOf({ read, once }: Lists, tool: string): Pick<ToolOptions, "effect" | "keyed"> {
  if (isListed(once, tool)) return { effect: "once" };
  return isListed(read, tool) ? { effect: "read" } : { effect: "repeatable", keyed: false };
}

/** A mistyped name would leave its tool unguarded without a word. */
export const unmatched = ({ read = [], once = [], allow = [], deny = [] }: Lists, tools: string[]): string[] =>
  [...read, ...once, ...allow, ...deny].filter((pattern) => !tools.some((tool) => matches(pattern, tool)));

export async function loadPolicy(file: string): Promise<Policy> {
  const { default: policy } = await import(pathToFileURL(resolve(file)).href);
  if (typeof policy !== "function") throw new UsageError(`The default export of ${file} must be a policy function.`);
  return policy;
}

/** The lists come first. Their version is their digest, so that a change of them shows in the record. */
export function policyOf({ allow, deny }: Lists, own?: Policy): Policy {
  const version = hash("sha256", JSON.stringify([allow?.toSorted(), deny?.toSorted()])).slice(0, 12);
  const decide = (isAllowed: boolean, rule: string): ReturnType<Policy> => ({
    allow: isAllowed,
    rule,
    version,
    set: "mcp-proxy",
  });
  return (request) => {
    if (isListed(deny, request.tool)) return decide(false, "deny-list");
    if (allow && !isListed(allow, request.tool)) return decide(false, "allow-list");
    if (!own) return decide(true, allow ? "allow-list" : "allow-by-default");
    // Text with a repeated key reaches a policy unparsed, and the server could read either value.
    return typeof request.args === "string" ? decide(false, "ambiguous-arguments") : own(request);
  };
}
