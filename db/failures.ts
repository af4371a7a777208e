/** Drizzle wraps a driver's error in one that quotes the parameters, which hold content. Only the cause is safe to log. */
export function rootCause(error: unknown): Error & { code?: string } {
  if (!(error instanceof Error)) return new Error("A value that is not an Error was thrown");
  return "params" in error && error.cause ? rootCause(error.cause) : error;
}

/** Unique violation, serialisation failure (which `require_fresh` raises), deadlock. */
const LOST_RACE = new Set(["23505", "40001", "40P01"]);

/** Another writer got there first. Nothing was stored, and trying again on fresh data is safe. */
export const isLostRace = (error: unknown): boolean => LOST_RACE.has(rootCause(error).code ?? "");

/** Connection trouble, exhausted resources such as a full disk, a server shutting down, or a read-only standby. */
const OUTAGE = /^(?:08|53|57P|58|25006|CONNECT|ECONN|ETIMEDOUT|EPIPE|ENOSPC|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN)/;

/** A quota or a limit on a file's size, for which Postgres has no code but "internal error". */
const REFUSED_WRITE = /^could not (?:write|extend|create) /;

export function isOutage(error: unknown): boolean {
  const { code, message } = rootCause(error);
  return OUTAGE.test(String(code)) || (code === "XX000" && REFUSED_WRITE.test(message));
}
