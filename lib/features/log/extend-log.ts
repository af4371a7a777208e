import { sql } from "drizzle-orm";
import { type Db, lockUntilCommit, rowSet } from "@/db/database";
import { fixedSql, writeTogether } from "@/db/write-together";
import { IntentlogError } from "@/lib/core/errors";
import { type Leaf, leafText } from "@/lib/core/log/leaf";
import { signTreeHead } from "@/lib/core/log/tree-head";
import { storeFailure } from "@/lib/core/log/views";
import type { Frontier } from "@/lib/core/merkle/frontier";
import { leafHash } from "@/lib/core/merkle/hash";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import { takeFromBacklog } from "./backlog";
import { newChainLeaves, newKeyLeaves } from "./new-leaves";
import { type LogState, readLog } from "./read-log";
import { frontierAt } from "./stored-tree";

const CHAINS_AT_ONCE = 500;

export interface LockedLog extends LogState {
  frontier: Frontier;
}

/** Takes the one lock under which any server adds to the log, so that no two trees of one size are ever signed. */
export async function lockLog(ctx: Context, tx: Db): Promise<LockedLog> {
  await lockUntilCommit(tx, "log");
  const log = await readLog(ctx, tx);
  const frontier = await frontierAt(tx, log.size);
  // Without this, whoever can write to the table could have the server sign a history of their own.
  const isAltered = log.head && frontier.tree().root !== log.head.root;
  const altered = isAltered ? storeFailure("log_altered", "The log's hashes do not match its tree head.") : undefined;
  return { ...log, frontier, failure: log.failure ?? altered };
}

export function requireSound({ failure }: LogState): void {
  if (failure) throw new IntentlogError("evidence_broken", failure.message, { failures: [failure] });
}

const ADD_LEAVES = fixedSql(
  "add_leaves",
  sql`insert into log_leaves (position, ref, leaf, hashes) select position, ref, leaf, decode(hashes, 'hex')
    from ${rowSet(sql.placeholder("leaves"), "position bigint, ref text, leaf text, hashes text")}`,
);

const PUT_TREE_HEAD = fixedSql(
  "put_tree_head",
  sql`insert into tree_head (note) values (${sql.placeholder("note")})
    on conflict (one) do update set note = excluded.note`,
);

/** Adds leaves to a locked log, and signs the tree that results. */
export async function signLeaves(
  ctx: Context,
  tx: Db,
  frontier: Frontier,
  restore: number,
  leaves: Leaf[],
): Promise<void> {
  if (leaves.length === 0) return;
  const first = frontier.tree().size;
  const rows = leaves.map((leaf, index) => {
    const text = leafText(leaf);
    const hashes = frontier.add(leafHash(text, sha256)).join("");
    return { position: first + index, ref: "ref" in leaf ? leaf.ref : null, leaf: text, hashes };
  });
  const note = signTreeHead({ ...frontier.tree(), restore }, ctx.keys.trusted, ctx.keys.signer, sha256);
  await writeTogether(tx, [ADD_LEAVES({ leaves: JSON.stringify(rows) }), PUT_TREE_HEAD({ note })]);
}

/** Logs a batch of the chains that are due by `dueBy`, and `also` these. Says whether more are waiting. */
export function extendLog(ctx: Context, dueBy: Date, also: readonly number[] = []): Promise<boolean> {
  return ctx.db.transaction(async (tx) => {
    const log = await lockLog(ctx, tx);
    if (log.failure) return false;
    const due = await takeFromBacklog(tx, dueBy, CHAINS_AT_ONCE);
    const leaves = [...(await newKeyLeaves(ctx, tx)), ...(await newChainLeaves(ctx, tx, [...due, ...also]))];
    await signLeaves(ctx, tx, log.frontier, log.head?.restore ?? 0, leaves);
    return due.length === CHAINS_AT_ONCE;
  });
}
