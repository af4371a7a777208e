import type { Digest } from "@/lib/core/crypto";
import type { Amount, Band, Coverage } from "./inventory";
import type { ErasureScope } from "./scope";

export interface PolicyPreview extends Coverage {
  shortens: boolean;
  /** Content that can be read now, and would expire on saving. */
  atOnce: Amount;
  /** Runs whose records the next sweep would remove. */
  runsRemoved: number;
  held: Amount;
  /** When the rest would expire. */
  byTimeLeft: Band[];
}

export interface ErasurePreview extends Coverage {
  scope: ErasureScope;
  /** What would go now. Runs under a hold are counted apart. */
  runs: number;
  pieces: number;
  bytes: number;
  heldRuns: number;
  /** Cases that are not closed, and would lose some of their evidence. */
  openCases: number;
  /** The first runs in the scope. */
  examples: { ref: string; runId: string; isHeld: boolean }[];
  /** How many runs outside the scope have their own copy of some of the bytes, counted up to a limit. */
  copies: { runs: number; more: boolean };
}

/** Why a person decided something. The words are content, so `text` is null once they have been erased. */
export interface Reason {
  digest: Digest;
  text: string | null;
}
