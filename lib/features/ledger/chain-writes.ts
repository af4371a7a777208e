import { sql } from "drizzle-orm";
import { rowSet } from "@/db/database";
import { type Filled, fixedSql } from "@/db/write-together";
import { type Digest, digestHex } from "@/lib/core/crypto";
import type { LedgerRecord } from "@/lib/core/ledger/record";
import type { Seal } from "@/lib/core/ledger/seal";
import type { Chain } from "./chains";
import { RECORD_COLUMNS, toRow } from "./record-row";

export interface ChainAppend {
  /** The chain with the new records on it, at the revision from which they were decided. */
  chain: Chain;
  added: readonly { record: LedgerRecord; entry: number | null }[];
  seal?: Seal;
}

const TIPS = rowSet(
  sql.placeholder("tips"),
  "id bigint, project text, ref text, records int, head text, revision int, first int, key_id text, signature text",
);

const MOVE_CHAINS = fixedSql(
  "move_chains",
  sql`insert into chains (id, project, ref, records, head, revision)
    select id, project, ref, records, decode(head, 'hex'), revision + 1 from ${TIPS}
    on conflict (id) do update set records = excluded.records, head = excluded.head,
      revision = chains.revision + require_fresh(chains.revision + 1 = excluded.revision)`,
);

const ADD_RECORDS = fixedSql(
  "add_records",
  sql`insert into records (chain, position, entry, received_at, format, sender, type, event_id, step, tool, rule,
      policy_version, digest, size, observation, observation_size, key, hash, rest)
    select chain, position, entry, received, format, sender, type, id, step, tool, rule, version,
      decode(digest, 'hex'), size, decode(seen, 'hex'), seen_size, decode(key, 'hex'), decode(hash, 'hex'), rest
    from ${rowSet(sql.placeholder("records"), RECORD_COLUMNS)}`,
);

const ADD_TO_OUTBOX = fixedSql(
  "add_to_outbox",
  sql`insert into outbox (chain, from_position, to_position, sealed)
    select id, first, records, signature is not null from ${TIPS}`,
);

const ADD_SEALS = fixedSql(
  "add_seals",
  sql`insert into seals (chain, records, head, key_id, signature)
    select id, records, decode(head, 'hex'), key_id, signature from ${TIPS} where signature is not null`,
);

/** The one door into the ledger. The caller runs these with its own writes, in one statement. */
export function chainWrites(appends: readonly ChainAppend[]): Filled[] {
  const tips = appends
    .map(({ chain, added, seal }) => ({
      id: chain.id,
      project: chain.project,
      ref: chain.ref,
      records: chain.records,
      revision: chain.revision,
      head: digestHex(chain.head as Digest),
      first: chain.records - added.length + 1,
      key_id: seal?.keyId,
      signature: seal?.signature,
    }))
    .sort((a, b) => (a.ref < b.ref ? -1 : 1));
  const rows = appends.flatMap(({ chain, added }) => added.map(({ record, entry }) => toRow(chain.id, record, entry)));

  const values = { tips: JSON.stringify(tips) };
  const writes = [MOVE_CHAINS(values), ADD_RECORDS({ records: JSON.stringify(rows) }), ADD_TO_OUTBOX(values)];
  return appends.some(({ seal }) => seal) ? [...writes, ADD_SEALS(values)] : writes;
}
