import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { IntentlogError } from "@/lib/core/errors";
import { type Db, lockUntilCommit } from "./database";

export const knownMigrations = (migrationsFolder: string): string[] =>
  readMigrationFiles({ migrationsFolder }).map(({ hash }) => hash);

export async function appliedMigrations(db: Db): Promise<string[]> {
  return (await db.rows<{ hash: string }>(sql`select hash from migrations order by number`)).map(({ hash }) => hash);
}

/** Applies what is missing in one transaction, under a lock, so that servers can start together and be killed. */
export async function migrate(db: Db, migrationsFolder: string, upTo?: number): Promise<void> {
  const migrations = readMigrationFiles({ migrationsFolder }).slice(0, upTo);
  await db.transaction(async (tx) => {
    await lockUntilCommit(tx, "migrate");
    await tx.rows(sql`create table if not exists migrations (number integer primary key, hash text not null)`);
    const applied = await appliedMigrations(tx);
    if (applied.some((hash, number) => hash !== migrations[number]?.hash)) {
      const message = "This store was made by a newer or a modified intentlog. Upgrade to that version to open it.";
      throw new IntentlogError("store_unusable", message);
    }
    for (const [number, migration] of migrations.entries()) {
      if (number < applied.length) continue;
      for (const statement of migration.sql) await tx.rows(sql.raw(statement));
      await tx.rows(sql`insert into migrations values (${number}, ${migration.hash})`);
    }
  });
}
