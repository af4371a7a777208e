import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect } from "vitest";
import { eventually, type Site } from "./site";

/**
 * Makes the database stand still in mid-transaction, at the `nth` row that fires a trigger, so that a kill lands just
 * there. Files in the database's folder carry the signals, since the embedded database has no second session.
 */
export async function setTrap(site: Site, trigger: { on: string; when: string; nth: number }) {
  await site.inDatabase(async (db) => {
    await db.rows(
      sql.raw(`create sequence trap_count;
        create function trap() returns trigger language plpgsql as $$ begin
          if nextval('trap_count') = ${trigger.nth} then
            execute format('copy (select 1) to %L', current_setting('data_directory') || '/trapped');
            while pg_stat_file('released', true) is null loop perform pg_sleep(0.02); end loop;
          end if;
          return new;
        end $$;
        create trigger trap before ${trigger.on} for each row when (${trigger.when}) execute function trap()`),
    );
  });
  return {
    sprung: () => eventually(() => expect(existsSync(join(site.databaseFolder, "trapped"))).toBe(true)),
    release: () => writeFileSync(join(site.databaseFolder, "released"), ""),
  };
}
