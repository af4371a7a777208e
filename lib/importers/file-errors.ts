import { IntentlogError } from "@/lib/core/errors";

const ACCEPTED =
  "Accepted: intentlog events, OpenAI chat messages, Anthropic messages, Claude Code sessions, AgentDojo runs " +
  "and OTLP traces, as JSON or JSON Lines";

export const invalidFile = (cause: string, line: number): IntentlogError =>
  new IntentlogError("invalid_file", cause, { line });

export const unknownFormat = (cause: string, line: number): IntentlogError =>
  invalidFile(`${cause}. ${ACCEPTED}`, line);
