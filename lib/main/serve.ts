import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { createApi } from "@/lib/api/api";
import { IntentlogError } from "@/lib/core/errors";
import { operatorTokenOf } from "@/lib/features/access/authenticate";
import { bringLogUpToDate } from "@/lib/features/log/keep-log";
import { createSetUpLink } from "@/lib/features/projects/set-up";
import { availabilityOf } from "@/lib/server/availability";
import type { Context } from "@/lib/server/context";
import { startJobs } from "@/lib/server/jobs";
import { Load } from "@/lib/server/load";
import { observedJob, observeRequest } from "@/lib/server/observe";
import { isMisdirected, refuseMisdirected } from "./browser-guards";
import { type PageHandler, startDashboard } from "./dashboard";
import { JOBS } from "./jobs";
import { announceWhileAlive } from "./live-server";

const DRAIN_MS = 10_000;
/** For the last batch of a job and the log's last leaves, on a database that may have gone silent. */
const TIDY_MS = 5_000;
/** An import or a verification may take as long as it needs. Headers may not. */
const TIMEOUTS = { requestTimeout: 0, headersTimeout: 70_000, keepAliveTimeout: 65_000 };

export interface ServeOptions {
  host: string;
  port: number;
  /** `off` serves the API alone. */
  dashboard: "built" | "dev" | "off";
}

export interface RunningServer {
  url: string;
  /** Present until there is an administrator. */
  setUpUrl: string | null;
  /** Finishes the requests under way. The caller closes the context. */
  close(): Promise<void>;
}

function localUrl({ address, port }: AddressInfo): string {
  const host = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : address;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

async function comeBack(response: ServerResponse, why: string): Promise<void> {
  response.writeHead(503, { "retry-after": "1", "content-type": "text/plain" }).end(`${why} Try again shortly.\n`);
}

function guarded(ctx: Context, servePage: PageHandler): PageHandler {
  return (request, response) => {
    const startMs = performance.now();
    response.once("finish", () => observeRequest(ctx, "dashboard", response.statusCode, startMs));
    const { isDatabaseDown } = availabilityOf(ctx);
    return isDatabaseDown ? comeBack(response, "intentlog cannot reach its database.") : servePage(request, response);
  };
}

async function drain(server: Server): Promise<void> {
  const closeIdle = setInterval(() => server.closeIdleConnections(), 50);
  const giveUp = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await once(server.close(), "close");
  clearInterval(closeIdle);
  clearTimeout(giveUp);
}

/** Serves the API itself, since a Next route costs many times more for a small request, and hands all else to Next. */
export async function serve(ctx: Context, { host, port, dashboard }: ServeOptions): Promise<RunningServer> {
  const api = createApi(ctx);
  const serveApi = getRequestListener((request, node) => api(request, node as Parameters<typeof api>[1]));
  const availability = availabilityOf(ctx);
  let servePage: PageHandler | undefined;
  const load = new Load();

  const server = createServer(TIMEOUTS, (request, response) => {
    response.once("close", load.begin());
    if (availability.isStopping) response.shouldKeepAlive = false;
    if (isMisdirected(request, ctx.settings.publicUrl)) return refuseMisdirected(response);
    if (!servePage) return void comeBack(response, "intentlog is starting.");
    const handler = /^\/(?:api|v1)\//.test(request.url ?? "") ? serveApi : servePage;
    handler(request, response).catch((err: unknown) => {
      ctx.log.error({ err }, "A request failed");
      response.destroy();
    });
  });
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EADDRINUSE" ? "the port is in use. Choose another with --port" : error.message;
    throw new IntentlogError("unavailable", `Cannot listen on ${host}:${port}: ${cause}.`);
  });

  const address = server.address() as AddressInfo;
  const url = localUrl(address);
  ctx.baseUrl = ctx.settings.publicUrl ?? url;
  const setUpPath = await createSetUpLink(ctx);
  servePage =
    dashboard === "off"
      ? serveApi
      : guarded(ctx, await startDashboard(ctx, { hostname: host, port: address.port }, dashboard === "dev"));
  const withdraw = await announceWhileAlive(ctx.settings.dataDir, { url, operatorToken: operatorTokenOf(ctx) });
  const stopJobs = startJobs(ctx, JOBS.map(observedJob), load);
  const stopWatching = ctx.db.ping && availability.watch(ctx.db.ping);

  return {
    url,
    setUpUrl: setUpPath && ctx.baseUrl + setUpPath,
    async close() {
      availability.isStopping = true;
      await sleep(ctx.settings.shutdownDelaySeconds * 1000);
      withdraw();
      const jobsStopped = stopJobs();
      await drain(server);
      const tidied = jobsStopped
        .then(() => bringLogUpToDate(ctx))
        .catch((err: unknown) => ctx.log.error({ err }, "The log is left for the next start"));
      await Promise.race([tidied, sleep(TIDY_MS, undefined, { ref: false })]);
      stopWatching?.();
      availability.isStopping = false;
    },
  };
}
