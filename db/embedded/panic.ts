import type { PGlite } from "@electric-sql/pglite";

/** The internals that are used here. PGlite's version is pinned. */
interface Internals {
  mod: { _PostgresMainLoopOnce(): void };
  /** The exit status by which an ordinary SQL error leaves the loop. */
  POSTGRES_MAIN_LONGJMP: number;
}

/**
 * Postgres ends itself when it cannot write its log, and trusts only a recovery after that.
 * PGlite swallows that end, and goes on serving from the same memory. `stop` is called in its place, and must not return.
 */
export function onPanic(cluster: PGlite, stop: () => never): void {
  const { mod, POSTGRES_MAIN_LONGJMP } = cluster as unknown as Internals;
  const serveOnce = mod._PostgresMainLoopOnce;
  mod._PostgresMainLoopOnce = (): void => {
    try {
      serveOnce();
    } catch (error) {
      if ((error as { status?: number }).status === POSTGRES_MAIN_LONGJMP) throw error;
      stop();
    }
  };
}
