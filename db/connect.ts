import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import { type Db, handleOf, ORM_OPTIONS } from "./database";

const INT8 = 20;

export type ConnectOptions = postgres.Options<Record<string, never>>;

/** One driver serves both databases, so that they cannot differ in how a value is sent or read. */
export function connect(url: string, { connection, ...options }: ConnectOptions): { client: postgres.Sql; db: Db } {
  const client: postgres.Sql = postgres(url, {
    onnotice: () => {},
    connection: { application_name: "intentlog", TimeZone: "UTC", DateStyle: "ISO", ...connection },
    ...options,
    types: { int8: { to: INT8, from: [INT8], parse: Number, serialize: String } },
  });
  return { client, db: handleOf(drizzle(client, ORM_OPTIONS)) };
}
