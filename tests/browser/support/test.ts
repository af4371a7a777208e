import { test as base, expect, type Page } from "@playwright/test";
import { ROLES, type Role } from "@/lib/core/access";
import { type Server, startServer } from "./server";

export { expect };

export type Project = Awaited<ReturnType<typeof createProject>>;

export async function createProject(server: Server, name: string, retention = {}) {
  const { id, apiKey } = await server.call("createProject", name, retention);

  async function post(path: string, body: BodyInit) {
    const headers = { authorization: `Bearer ${apiKey}`, "content-type": "application/json" };
    const response = await fetch(`${server.url}/api/v1${path}`, { method: "POST", headers, body });
    const answer = await response.json();
    expect(response.status, JSON.stringify(answer)).toBe(200);
    return answer;
  }

  return {
    id,
    apiKey,
    post,
    /** Records events, and gives the ref of each run. */
    async record(events: object[]): Promise<string[]> {
      return (await post("/events", JSON.stringify({ events }))).runs.map((run: any) => run.ref);
    },
    /** Signs the page's browser in as a new member, by default with every role. Gives the member's address. */
    async signIn(page: Page, roles: readonly Role[] = ROLES) {
      const { email, cookies } = await server.call("addMember", id, roles);
      const pairs = cookies.map((cookie) => /^([^=]+)=([^;]*)/.exec(cookie)!);
      await page
        .context()
        .addCookies(pairs.map(([, name, value]) => ({ name: name!, value: value!, url: server.url })));
      return email;
    },
  };
}

/** One server for all tests, and an empty project for each. A page that throws or tries `eval`, or anything that goes out, fails. */
export const test = base.extend<{ project: Project }, { server: Server }>({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await startServer();
      await server.call("setUp");
      await use(server);
      const contacted = await server.call("contacted");
      await server.stop();
      expect(contacted).toEqual([]);
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ server }, use) => use(server.url),
  async project({ server }, use) {
    await use(await createProject(server, "Payments"));
    await server.call("setClockOffset", 0);
  },
  async page({ page }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.exposeFunction("reportEval", (file: string) => faults.push(`${file} tried to evaluate a string`));
    await page.addInitScript(() =>
      addEventListener("securitypolicyviolation", ({ blockedURI, sourceFile }) => {
        if (blockedURI === "eval" && sourceFile.includes("/_next/")) (window as any).reportEval(sourceFile);
      }),
    );
    page.on("request", (request) => {
      if (/^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url())) faults.push(`Asked for ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});
