import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { connect } from "./connect";
import type { Db } from "./database";

const POOL = { max: 6, connect_timeout: 2, query_timeout: 30, cancel_timeout: 1, backoff: () => 0 };
const CATCH_UP_MS = 250;

const IDENTITY = sql`(select system_identifier from pg_control_system()) || '/' || current_database()`;

export interface Replica extends Db {
  /** Waits briefly until it has all that the primary has committed. Gives the cause if it does not get there. */
  catchUp(primary: Db): Promise<string | undefined>;
  close(): Promise<void>;
}

/** It connects on first use, so that a dead replica keeps no server from starting. */
export function openReplica(url: string): Replica {
  const { client, db } = connect(url, { ...POOL, connection: { default_transaction_read_only: true } });

  async function catchUp(primary: Db): Promise<string | undefined> {
    const [goal] = await primary.rows<{ identity: string; position: string }>(
      sql`select ${IDENTITY} as identity, pg_current_wal_flush_lsn()::text as position`,
    );
    const standing = sql`select pg_is_in_recovery() and ${IDENTITY} = ${goal?.identity} as "isReplica",
      pg_last_wal_replay_lsn() >= ${goal?.position}::text::pg_lsn as "isCurrent"`;
    const timeIsUp = sleep(CATCH_UP_MS, undefined, { ref: false });
    for (let pauseMs = 1; ; pauseMs *= 2) {
      const [row] =
        (await Promise.race([timeIsUp, db.rows<{ isReplica: boolean; isCurrent: boolean }>(standing)])) ?? [];
      if (!row) return "It is behind the primary, or does not answer.";
      if (!row.isReplica) return "It is not a streaming replica of DATABASE_URL.";
      if (row.isCurrent) return undefined;
      await sleep(pauseMs);
    }
  }

  return { ...db, catchUp, close: () => client.end({ timeout: 0 }) };
}
