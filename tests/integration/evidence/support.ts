import { readFileSync, writeFileSync } from "node:fs";
import { sql } from "drizzle-orm";
import { packTar, unpackTar } from "modern-tar";
import { expect, onTestFinished } from "vitest";
import { verifyStore } from "@/lib/features/integrity/verify-store";
import { serverActor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { removeRun } from "@/tests/support/remove-run";
import { openStore, type Store } from "@/tests/support/store";

export async function storeForTest(env?: Record<string, string>) {
  const store = await openStore({ INTENTLOG_LOG_LEVEL: "silent", ...env });
  onTestFinished(() => store.close());
  return store;
}

export const OPERATOR = { ...serverActor(""), kind: "operator" as const };

export const idOf = async (store: Store, ref: string): Promise<number> =>
  (await store.rows(`select id from chains where ref = '${ref}'`))[0].id;

export const remove = async (store: Store, ref: string) =>
  removeRun(store.ctx, await idOf(store, ref), { reason: "erased", basis: "erasure 1" });

export const verify = async (store: Store) => (await store.operator.post("/verify")).body;

export const codesOf = ({ failures }) => [...new Set(failures.map(({ code }) => code))];

/** Acts as the database's administrator, past the triggers, then looks at the store and undoes it all. */
export async function whileTampered<Result>(
  store: Store,
  change: string | string[] | ((ctx: Context) => Promise<unknown>),
  look: (ctx: Context) => Promise<Result> = (ctx) => verifyStore(ctx, OPERATOR) as Promise<Result>,
): Promise<any> {
  const saved = readFileSync(store.ctx.settings.treeHeadFile);
  const undo = new Error("undo");
  let result;
  await store.ctx.db
    .transaction(async (tx) => {
      const ctx = { ...store.ctx, db: { ...store.ctx.db, ...tx } };
      await tx.rows(sql`set local session_replication_role = replica`);
      if (typeof change === "function") await change(ctx);
      else for (const statement of [change].flat()) await tx.rows(sql.raw(statement));
      result = await look(ctx);
      throw undo;
    })
    .catch((error) => (error === undo ? undefined : Promise.reject(error)));
  writeFileSync(store.ctx.settings.treeHeadFile, saved);
  return result;
}

export const publicKeysOf = async (store: Store) => (await store.anonymous.get("/public-keys.json")).body;

export async function bundleOf(client: Store["key"], request: object) {
  const response = await client.fetch("/bundles", { method: "POST", body: JSON.stringify(request) });
  expect(response.ok ? "" : await response.text()).toBe("");
  return new Uint8Array(await response.arrayBuffer());
}

export type Files = [name: string, text: string][];

export const filesOf = async (bundle: Uint8Array): Promise<Files> =>
  (await unpackTar(bundle)).map(({ header, data }) => [header.name, Buffer.from(data ?? []).toString()]);

export const archiveOf = (files: Files) =>
  packTar(files.map(([name, body]) => ({ header: { name, size: Buffer.byteLength(body) }, body })));
