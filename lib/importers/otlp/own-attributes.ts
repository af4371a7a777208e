import type { z } from "zod";
import type { Json } from "@/lib/core/json/value";
import { firstOf } from "./attributes";
import type { Span } from "./spans";

/** The AI SDK and OpenLLMetry put a prefix of theirs before what their user sets. */
const PREFIXES = ["", "ai.telemetry.metadata.", "traceloop.association.properties."].map((to) => `${to}intentlog.`);

const OWN = PREFIXES.map((prefix) => prefix.replaceAll(".", "\\.")).join("|");
const OF_AN_AGENT = new RegExp(`^(?:gen_ai\\.|openinference\\.|ai\\.operationId$|traceloop\\.span\\.kind$|${OWN})`);

/** A trace also holds the spans of HTTP calls, queries and the like, which are no part of a run. */
export function isAgentSpan({ attributes }: Span): boolean {
  for (const key of attributes.keys()) if (OF_AN_AGENT.test(key)) return true;
  return false;
}

/** Reads `intentlog.*` attributes, and notes those that it has to leave out. */
export class OwnAttributes {
  readonly warnings = new Set<string>();
  private readonly spellings = new Map<string, string[]>();

  /** From the span, or else from its resource. */
  get(span: Span, name: string): Json | undefined {
    const keys = this.spellings.get(name) ?? PREFIXES.map((prefix) => prefix + name);
    this.spellings.set(name, keys);
    return firstOf(span.attributes, ...keys) ?? firstOf(span.resource, ...keys);
  }

  checked<Value>(span: Span, name: string, schema: z.ZodType<Value>): Value | undefined {
    const value = this.get(span, name);
    if (value === undefined) return undefined;
    const { data, error } = schema.safeParse(value);
    if (error) this.warnings.add(`intentlog.${name} was left out: ${error.issues[0]?.message}`);
    return data;
  }
}
