import { type Placeholder, type SQL, sql } from "drizzle-orm";
import { arrayOf, type Db } from "@/db/database";
import { type Filled, fixedSql } from "@/db/write-together";
import { IntentlogError } from "@/lib/core/errors";
import type { Actor } from "@/lib/server/actor";

type Sender = Pick<Actor, "kind" | "id">;

export const unknownKey = (): IntentlogError =>
  new IntentlogError("unauthenticated", "This API key is unknown, or has been revoked.");

const keyIds = (senders: readonly Sender[]): string[] => [
  ...new Set(senders.flatMap(({ kind, id }) => (kind === "key" ? id : []))),
];

const noneRevoked = (ids: string[] | Placeholder): SQL =>
  sql`not exists (select from api_keys where id = any(${arrayOf(ids, "text")}) and revoked_at is not null)`;

const KEYS_STAND = fixedSql("keys_stand", noneRevoked(sql.placeholder("keys")));

/** A condition for a commit: none of these senders is a key that has been revoked. */
export const keysStand = (senders: readonly Sender[]): Filled => KEYS_STAND({ keys: JSON.stringify(keyIds(senders)) });

export async function requireLiveKeys(db: Db, senders: readonly Sender[]): Promise<void> {
  const ids = keyIds(senders);
  if (ids.length === 0) return;
  const live = await db.rows(sql`select where ${noneRevoked(ids)}`, { prepared: true });
  if (live.length === 0) throw unknownKey();
}
