import { type ConnectOptions, connect } from "./connect";
import type { Database } from "./database";

/** The driver's own pause between attempts grows to 20 seconds, for which requests would hang and recovery wait. */
const POOL = { max: 12, connect_timeout: 10, backoff: () => 0.25 } satisfies ConnectOptions;

const TOO_MANY_CONNECTIONS = "53300";

export async function openServerDatabase(url: string): Promise<Database> {
  let { client, db } = connect(url, POOL);
  // A server may be tuned to acknowledge before it flushes. Any stricter level than that is left alone.
  const [setting] = await client`show synchronous_commit`;
  if (setting?.synchronous_commit === "off") {
    await client.end();
    ({ client, db } = connect(url, { ...POOL, connection: { synchronous_commit: "on" } }));
  }
  // A connection of its own, opened on first use, so that a busy pool does not read as an outage.
  const pinger = connect(url, { ...POOL, max: 1, connect_timeout: 2, query_timeout: 3, cancel_timeout: 1 }).client;
  return {
    ...db,
    kind: "server",
    async ping() {
      await pinger`select`.catch((error: { code?: string }) => {
        if (error.code !== TOO_MANY_CONNECTIONS) throw error;
      });
    },
    close: async () => void (await Promise.all([client.end({ timeout: 5 }), pinger.end({ timeout: 0 })])),
  };
}
