// The real server with the built dashboard. Tests reach it over IPC only to move its clock and to make people and projects.
import { randomUUID } from "node:crypto";
import { subscribe } from "node:diagnostics_channel";
import { sql } from "drizzle-orm";
import { type Role, SCOPES } from "@/lib/core/access";
import { acceptInvitation } from "@/lib/features/access/accept-invitation";
import { userActor } from "@/lib/features/access/authenticate";
import { createKey } from "@/lib/features/access/create-key";
import { inviteMember } from "@/lib/features/access/invite-member";
import { findUser } from "@/lib/features/access/users";
import { createProject } from "@/lib/features/projects/create-project";
import { setUp } from "@/lib/features/projects/set-up";
import { openContext } from "@/lib/main/open-context";
import { serve } from "@/lib/main/serve";
import { readSettings } from "@/lib/server/settings";
import { PASSWORD } from "./server";

const FOUNDER = "founder@example.com";
const RETENTION = { contentDays: 30, recordDays: 365, rationale: "Incidents are reviewed within a month." };

const contacted = new Set<string>();
subscribe("net.client.socket", ({ socket }: any) => {
  socket.on("lookup", (_error, _address, _family, host) => contacted.add(host));
  socket.on("connectionAttempt", (address) => contacted.add(address));
});

let clockOffsetMs = 0;
const ctx = await openContext(readSettings(process.env), () => new Date(Date.now() + clockOffsetMs));
const server = await serve(ctx, { host: "127.0.0.1", port: 0, dashboard: "built" });

const tokenOf = (link: string) => new URL(link, server.url).searchParams.get("token")!;
const founder = async (project?: string) => userActor(ctx, (await findUser(ctx.db, FOUNDER))!, { required: project });

const commands = {
  async setUp() {
    const answers = { ...RETENTION, projectName: "First", email: FOUNDER, name: "Founder", password: PASSWORD };
    await setUp(ctx, { token: tokenOf(server.setUpUrl!) }, answers);
  },
  async createProject(name: string, retention: Partial<typeof RETENTION> = {}) {
    const id = await createProject(ctx, await founder(), { ...RETENTION, ...retention, projectName: name });
    const { apiKey } = await createKey(ctx, await founder(id), { name: "Test executor", scopes: SCOPES });
    return { id, apiKey };
  },
  async addMember(
    project: string,
    roles: readonly Role[],
    email = `${roles[0]}-${randomUUID().slice(0, 8)}@example.com`,
  ) {
    const { path } = await inviteMember(ctx, await founder(project), { email, roles });
    const { cookies } = await acceptInvitation(ctx, { token: tokenOf(path), name: roles[0], password: PASSWORD });
    return { email, cookies };
  },
  async setClockOffset(ms: number) {
    clockOffsetMs = ms;
  },
  /** Every host that this process has tried to reach. */
  /** The hosts that the server looked up or called since this was last asked. */
  async contacted() {
    const hosts = [...contacted].filter((host) => host !== "127.0.0.1");
    contacted.clear();
    return hosts;
  },
  /** For tampering with the store as someone with access to the database would. */
  sql: (statement: string) => ctx.db.rows<any>(sql.raw(statement)),
};

export type Commands = typeof commands;

process.on("message", async ({ name, args }: { name: keyof Commands; args: unknown[] }) => {
  try {
    process.send!({ value: await (commands[name] as any)(...args) });
  } catch (error) {
    process.send!({ error: String(error) });
  }
});
process.on("disconnect", () => process.exit());
process.send!({ value: { url: server.url, setUpUrl: server.setUpUrl } });
