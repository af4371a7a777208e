import { request as httpRequest } from "node:http";
import { runOf } from "../support/events";
import { PASSWORD, startServer } from "./support/server";
import { expect, test } from "./support/test";

/** `fetch` cannot set the Host header. */
function ask(url: string, headers: Record<string, string>) {
  return new Promise<{ status?: number; headers: any }>((resolve, reject) => {
    const sent = httpRequest(url, { headers }, (answer) =>
      resolve({ status: answer.resume().statusCode, headers: answer.headers }),
    );
    sent.on("error", reject).end();
  });
}

test("markup that got into a page runs no script", async ({ page, project }) => {
  await project.signIn(page);
  const markup = `<script>window.ran = true</script><img src="/icon.svg" onload="window.ran = true" alt="planted">`;
  await page.route("**/settings?*", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace("</body>", `${markup}</body>`) });
  });
  await page.goto(`/settings?project=${project.id}`);
  await expect(page.getByAltText("planted")).toBeAttached();
  expect(await page.evaluate("[window.ran, typeof window.next]")).toEqual([undefined, "object"]);
});

test("each page has a nonce of its own, whatever the request says, and no page is cached", async ({
  page,
  project,
}) => {
  const [ref] = await project.record(runOf().whole(1));
  await project.signIn(page);
  const nonces = new Set();
  for (const path of [`/runs/${ref}`, `/runs/${ref}`, "/runs/unknown", "/no-such-page"]) {
    const response = await page.request.get(path, {
      headers: { "content-security-policy": "script-src 'nonce-mine'" },
    });
    const policy = response.headers()["content-security-policy"]!;
    const nonce = /script-src 'nonce-(\S+)' 'strict-dynamic';/.exec(policy)![1];
    const scripts = (await response.text()).match(/<script[^>]*>/g)!;
    expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
    expect(response.headers()["cache-control"]).toContain("no-store");
    nonces.add(nonce);
  }
  expect(nonces.size).toBe(4);
});

test("scripts come compressed and may be cached, and no other file can be reached by their path", async ({
  request,
}) => {
  const script = /src="(\/_next\/static\/[^"]+\.js)"/.exec(await (await request.get("/sign-in")).text())![1]!;
  const [packed, plain] = [
    await request.get(script),
    await request.get(script, { headers: { "accept-encoding": "" } }),
  ];
  expect(packed.headers()).toMatchObject({ "content-encoding": "gzip", "x-content-type-options": "nosniff" });
  expect(packed.headers()["cache-control"]).toContain("immutable");
  expect(plain.headers()["content-encoding"]).toBeUndefined();
  expect(await packed.text()).toBe(await plain.text());
  for (const path of ["none.js", "..%2FBUILD_ID", "%2e%2e%2fBUILD_ID", "chunks"]) {
    const response = await request.get(`/_next/static/${path}`);
    expect([response.status(), response.headers()["cache-control"]]).toEqual([404, undefined]);
  }
});

test("a write with a person's cookie is refused from any other origin", async ({ page, project, server }) => {
  await project.signIn(page);
  const open = (origin: string) =>
    page.request.post("/api/v1/cases", { headers: { origin }, data: { title: "A case" } });
  for (const origin of ["https://elsewhere.example", "null", "http://127.0.0.1:1"]) {
    expect((await open(origin)).status(), origin).toBe(403);
  }
  expect((await open(server.url)).status()).toBe(200);
});

test("a server action is refused from another origin", async ({ page, project }) => {
  await project.signIn(page);
  await page.goto("/account");
  const sent = page.waitForRequest((request) => request.method() === "POST");
  await page.route("**/account", (route) => (route.request().method() === "POST" ? route.fulfill() : route.continue()));
  page.removeAllListeners("pageerror");
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  const request = await sent;
  const replay = (origin: string) =>
    page.request.post(request.url(), { headers: { ...request.headers(), origin }, data: request.postDataBuffer()! });
  const isSignedIn = async () => (await page.request.get("/api/v1/runs")).ok();

  await replay("https://elsewhere.example");
  expect(await isSignedIn()).toBe(true);
  await replay(new URL(request.url()).origin);
  expect(await isSignedIn()).toBe(false);
});

test("a foreign host name reaches no page, though a key and the probes may use any", async ({ project, server }) => {
  const statusOf = async (path: string, host: string, more = {}) =>
    (await ask(server.url + path, { host, ...more })).status;
  for (const host of ["elsewhere.example", "127.0.0.1.elsewhere.example:80", "localhost.example", "a b"]) {
    for (const path of ["/sign-in", "/api/v1/runs", "/api/sso/start"]) expect(await statusOf(path, host)).toBe(421);
  }
  for (const host of ["localhost:3000", "LOCALHOST", "[::1]:3000", "10.1.2.3"]) {
    expect(await statusOf("/sign-in", host), host).toBe(200);
  }
  const key = { authorization: `Bearer ${project.apiKey}` };
  expect(await statusOf("/api/v1/runs", "intentlog.internal", key)).toBe(200);
  expect(await statusOf("/sign-in", "intentlog.internal", key)).toBe(421);
  expect(await statusOf("/api/health", "intentlog.internal")).toBe(200);
});

test("behind an https proxy, its name is ours and the session cookie is locked down", async ({ page }) => {
  const proxied = await startServer({ INTENTLOG_PUBLIC_URL: "https://audit.example.com" });
  try {
    await proxied.call("setUp");
    const { status, headers } = await ask(`${proxied.url}/sign-in`, { host: "audit.example.com" });
    expect([status, headers["strict-transport-security"]]).toEqual([200, "max-age=31536000"]);

    await page.goto(`${proxied.url}/sign-in`);
    await page.getByLabel("Email").fill("founder@example.com");
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.waitForURL(({ pathname }) => pathname !== "/sign-in");
    const session = (await page.context().cookies()).find(({ name }) => name.includes("session_token"));
    expect(session).toMatchObject({ secure: true, httpOnly: true, sameSite: "Lax" });
    expect(session!.name).toMatch(/^__Secure-/);
  } finally {
    await proxied.stop();
  }
});
