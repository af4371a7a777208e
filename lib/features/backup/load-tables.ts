import type { Db } from "@/db/database";
import { tablesOf } from "@/db/dump/catalog";
import { insertRows, refill, setSequences } from "@/db/dump/load-rows";
import { rootCause } from "@/db/failures";
import { damagedBackup, type Entry } from "./format";

/** Data exceptions and broken constraints. The checksum comes only at the file's end, so damage can show here first. */
const REFUSED_ROW = /^2[23]/;

/** Fills tables that the backup's own migrations have made. */
export async function loadTables(tx: Db, read: () => Promise<Entry>): Promise<void> {
  const tables = await tablesOf(tx);
  await refill(tx, tables, async () => {
    let entry = await read();
    for (; entry.type === "rows"; entry = await read()) {
      const { table: name, rows } = entry;
      const table = tables.find((made) => made.name === name);
      if (!table) throw damagedBackup();
      await insertRows(tx, table, rows);
    }
    if (entry.type !== "sequences") throw damagedBackup();
    await setSequences(tx, entry.sequences);
  }).catch((error: unknown) => {
    throw REFUSED_ROW.test(rootCause(error).code ?? "") ? damagedBackup() : error;
  });
}
