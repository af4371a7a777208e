import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { IntentlogError } from "@/lib/core/errors";
import { connect } from "./connect";
import type { Database } from "./database";
import { type WorkerSocket, workerSocket } from "./embedded/worker-socket";

/** The Postgres inside the pinned PGlite. A data directory opens under no other major version. */
const POSTGRES_MAJOR = "19";

/** The caller must hold the data directory's lock: PGlite lets two processes in, and then loses rows. */
export async function openEmbeddedDatabase(directory: string, workerFile: string): Promise<Database> {
  const major = existsSync(directory) ? readFileSync(join(directory, "PG_VERSION"), "utf8").trim() : POSTGRES_MAJOR;
  if (major !== POSTGRES_MAJOR) {
    const message = `The database in ${directory} was made by Postgres ${major}, and this intentlog embeds ${POSTGRES_MAJOR}.`;
    const advice = "Run intentlog backup with the version that made it, and intentlog restore with this one.";
    throw new IntentlogError("store_unusable", `${message} ${advice}`);
  }

  let current: Promise<WorkerSocket | undefined> = Promise.resolve(undefined);
  const stop = async (): Promise<unknown> => (await current)?.destroy().stopped;
  // PGlite is one session. If its thread dies, the driver connects again, and a new one recovers from the log.
  const socket = (): Promise<WorkerSocket> => {
    const next = stop().then(() => workerSocket(workerFile, directory));
    current = next.catch(() => undefined);
    return next;
  };
  const options = {
    socket,
    ssl: false,
    max: 1,
    max_lifetime: null,
    idle_timeout: 0,
    connect_timeout: 0,
    backoff: () => 1,
  } as const;
  const { client, db } = connect("postgres://postgres@embedded/postgres", options);
  const close = async (): Promise<void> => {
    await client.end({ timeout: 5 });
    await stop();
  };
  return { ...db, kind: "embedded", close };
}
