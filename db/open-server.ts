import { connect } from "./connect";
import type { Database } from "./database";

const POOL = { max: 12, connect_timeout: 10 };

export async function openServerDatabase(url: string): Promise<Database> {
  let { client, db } = connect(url, POOL);
  // A server may be tuned to acknowledge before it flushes. Any stricter level than that is left alone.
  const [setting] = await client`show synchronous_commit`;
  if (setting?.synchronous_commit === "off") {
    await client.end();
    ({ client, db } = connect(url, { ...POOL, connection: { synchronous_commit: "on" } }));
  }
  return { ...db, kind: "server", close: () => client.end({ timeout: 5 }) };
}
