import type { Db } from "@/db/database";
import type { Context } from "./context";

/** Whatever keeps data made from a run's records or content registers here, so that erasure and rebuild reach it. */
export interface Derived {
  name: string;
  /**
   * Called with the run locked, after some of its content has died (`content`) or its records are gone (`records`).
   * Afterwards nothing that was made from what is gone may remain.
   */
  purge(ctx: Context, tx: Db, chain: number, gone: "content" | "records"): Promise<void>;
  /** Makes these runs' rows again from their records and live content. */
  rebuild?(ctx: Context, tx: Db, chains: number[]): Promise<void>;
  /** What a rebuild does last, outside any transaction. `skipped` has the refs of the chains that are broken. */
  finishRebuild?(ctx: Context, skipped: ReadonlySet<string>): Promise<void>;
}
