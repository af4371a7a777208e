import { MCP_CALL } from "@/lib/core/append/decide-spans";
import type { Sha256 } from "@/lib/core/crypto";
import { canonicalArguments } from "@/lib/core/effects/key";
import { canonicalJson } from "@/lib/core/json/canonical";
import { shortHash } from "@/lib/importers/run-id";
import { contentOf, textOf } from "@/lib/importers/source-values";
import type { Attributes } from "./attributes";
import type { OwnAttributes } from "./own-attributes";
import type { Span } from "./spans";
import { argumentsOf, hasFailed, isToolSpan, outputOf, toolOf } from "./tool-span";

const OF_A_STEP = ["policy.rule", "observation", "effect", "cost"];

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
  const known = [outputOf(span) !== undefined, hasFailed(span), OF_A_STEP.map((name) => own.get(span, name) ?? null)];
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

/** These pair spans and label the run, so they stay the client's own. */
const NAMING = /^(?:mcp|jsonrpc|service|deployment)\./;

const filledIn = (own: Attributes, other: Attributes): Attributes =>
  new Map([...[...other].filter(([key]) => !NAMING.test(key)), ...own]);

/** The client's span, with whatever only the server's says. A failure at either end is a failure. */
function joined(client: Span, server: Span): Span {
  const { status, statusMessage } = client.status !== "error" && server.status === "error" ? server : client;
  return {
    ...client,
    status,
    statusMessage,
    attributes: filledIn(client.attributes, server.attributes),
    resource: filledIn(client.resource, server.resource),
    events: [...client.events, ...server.events],
  };
}

/**
 * Joins the span of an MCP server to its client's, where that is here too. A client's span stands for one call, so of
 * several tries under it, only the first that ended as it did is joined.
 */
export function joinBothEnds(spans: readonly Span[]): Span[] {
  const calls = new Map(spans.filter(isToolSpan).map((span) => [span.id, span]));
  const servers = new Map<string, Span>();
  for (const span of calls.values()) {
    const client = span.callerId && span.attributes.has("mcp.method.name") && calls.get(span.callerId);
    if (!client || client.callerId || toolOf(client) !== toolOf(span)) continue;
    const agrees = (server: Span): boolean => hasFailed(server) === hasFailed(client);
    const earlier = servers.get(client.id);
    if (!earlier || (!agrees(earlier) && agrees(span))) servers.set(client.id, span);
  }
  const joinedIds = new Set([...servers.values()].map(({ id }) => id));
  return spans.flatMap((span) => {
    const server = servers.get(span.id);
    return joinedIds.has(span.id) ? [] : server ? joined(span, server) : span;
  });
}
