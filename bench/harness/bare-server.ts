import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import postgres from "postgres";

// The least that any recorder behind HTTP must do: take a request, and commit its body as one row.
const sql = postgres(process.argv[2] as string);
await sql`create table bare_steps (id bigserial primary key, body text not null)`;

const server = createServer(async (request, response) => {
  await sql`insert into bare_steps (body) values (${await text(request)})`;
  response.end("{}");
});
server.listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
