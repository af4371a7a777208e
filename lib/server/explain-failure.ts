import { isOutage } from "@/db/failures";
import { IntentlogError, isIntentlogError } from "@/lib/core/errors";
import { databaseOutage } from "./availability";
import type { Log } from "./log";

/** What a caller is told of any failure. The cause of one that was not foreseen goes to the log alone. */
export function explainFailure(error: unknown, log: Log): IntentlogError {
  if (isIntentlogError(error)) return error;
  log.error({ err: error }, "A request failed");
  return isOutage(error)
    ? databaseOutage()
    : new IntentlogError("internal", "The server failed. Its log has the cause.");
}
