import pino from "pino";
import { rootCause } from "@/db/failures";

export type Log = pino.Logger;

/** What is not yet written is dropped past this, as when the log's own disk is full. */
const WAITING_BYTES = 1024 * 1024;

/** Postgres's data exceptions, Node's argument errors and the parsers' errors quote the value that they refuse. */
const QUOTES_A_VALUE = /^(?:22|ERR_INVALID_|SyntaxError|ZodError)/;

/** A failure's root cause, without query parameters or any other value that could be content. */
export function describeError(error: unknown): object {
  const { name, code, message, stack = "" } = rootCause(error);
  const isSafe = !QUOTES_A_VALUE.test(name) && !QUOTES_A_VALUE.test(String(code));
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/(?<=^ {4}at ).+/gm);
  return { name, code, message: isSafe ? message : undefined, stack: frames ?? undefined };
}

/** JSON lines on standard error. Log a failure as `{ err }`. */
export function createLog(level: string): Log {
  const destination = pino.destination({ dest: 2, sync: true, maxLength: WAITING_BYTES }).on("error", () => {});
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
    },
    destination,
  );
}

/** Next prints a page's failure whole, with its query's parameters. This keeps only words and the root cause. */
export function sendConsoleToLog(log: Log): void {
  for (const method of ["error", "warn", "info", "log"] as const) {
    console[method] = (...parts: unknown[]): void => {
      const err = parts.find((part) => part instanceof Error);
      const words = parts.filter((part) => typeof part === "string").join(" ");
      log[method === "log" ? "info" : method]({ err }, err ? "A page failed" : words.trim());
    };
  }
}
