import { z } from "zod";
import { validate } from "@/lib/core/validate";
import { type AgentEvent, agentEvent, batchOf } from "./schema";

// Compiling makes code from text, which a page's security policy forbids. So no page may import this file.
const compiledEvent = z.compile(agentEvent, { strict: true });
const uncheckedBatch = batchOf(z.unknown());

/** Stops at the first bad event, since listing every fault of a large batch would take gigabytes. */
export const validateBatch = (input: unknown): AgentEvent[] =>
  validate(uncheckedBatch, input).events.map((event, index) => validate(compiledEvent, event, ["events", index]));
