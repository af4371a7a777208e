import { MCP_CALL } from "@/lib/core/append/decide-spans";
import type { Sha256 } from "@/lib/core/crypto";
import { canonicalArguments } from "@/lib/core/effects/key";
import { canonicalJson } from "@/lib/core/json/canonical";
import { shortHash } from "@/lib/importers/run-id";
import { contentOf, textOf } from "@/lib/importers/source-values";
import type { OwnAttributes } from "./own-attributes";
import type { Span } from "./spans";
import { argumentsOf, isToolSpan, outputOf, toolOf } from "./tool-span";

/**
 * Both ends of an MCP call may trace it, and export it apart. Their spans get one id, and so make one step, unless
 * one of them knows something that the other does not.
 */
function sharedIdOf(span: Span, own: OwnAttributes, sha256: Sha256): string {
  const request = textOf(span.attributes.get("jsonrpc.request.id"));
  if (request === undefined || !span.attributes.has("mcp.method.name")) return span.id;
  const args = argumentsOf(span);
  const session = span.attributes.get("mcp.session.id") ?? null;
  const said = [session, request, toolOf(span), args === undefined ? null : canonicalArguments(contentOf(args))];
  const known = [outputOf(span) !== undefined, span.status === "error", own.get(span, "policy.rule") ?? null];
  return `${MCP_CALL}${span.callerId ?? span.id}-${shortHash(canonicalJson([said, known]), sha256)}`;
}

/** Gives a function that names a tool span's step. Two spans of one server are two calls, however alike. */
export function stepNamer(own: OwnAttributes, sha256: Sha256): (span: Span) => string {
  const takers = new Map<string, string>();
  return (span) => {
    const id = sharedIdOf(span, own, sha256);
    if (!takers.has(id)) takers.set(id, span.id);
    return takers.get(id) === span.id ? id : span.id;
  };
}

/**
 * Leaves out the span of an MCP server whose client's span is here too, unless that would lose arguments or a result.
 * A client's span stands for one call, so a retry under it, which ran the tool again, is kept.
 */
export function withoutEchoes(spans: readonly Span[]): Span[] {
  const calls = new Map(spans.filter(isToolSpan).map((span) => [span.id, span]));
  const echoes = new Map<string, string>();
  return spans.filter((span) => {
    const client = span.callerId && span.attributes.has("mcp.method.name") && calls.get(span.callerId);
    if (!client || client === span || !isToolSpan(span) || toolOf(client) !== toolOf(span)) return true;
    const isLacking = [argumentsOf, outputOf].some((part) => part(client) === undefined && part(span) !== undefined);
    if (!isLacking && !echoes.has(client.id)) echoes.set(client.id, span.id);
    return echoes.get(client.id) !== span.id;
  });
}
