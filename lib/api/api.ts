import type { IncomingMessage } from "node:http";
import { type Handler, Hono } from "hono";
import { getCookie } from "hono/cookie";
import { routePath } from "hono/route";
import { PROJECT_COOKIE } from "@/lib/core/access";
import { IntentlogError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/json/value";
import { authenticate } from "@/lib/features/access/authenticate";
import { publicKeys } from "@/lib/features/keys/list-keys";
import { type Actor, authorise, can } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { observeRequest } from "@/lib/server/observe";
import { admit } from "./admission";
import { exportList, isList } from "./export-list";
import { openApiDocument } from "./openapi";
import { operatingRoutes } from "./operating";
import { problem } from "./problem";
import { bodyChunks, decodeJson, readBytes } from "./read-body";
import { json } from "./respond";
import { fullPath, type Route } from "./route";
import { ROUTES } from "./routes/all";
import { singleSignOn } from "./sso";

export type Api = (request: Request, node?: { incoming?: IncomingMessage }) => Response | Promise<Response>;

/** A browser sends its cookie along with a request from any site, so a write must come from our own pages. */
function refuseCrossSite(ctx: Context, { method, headers }: Request): void {
  const origin = headers.get("origin");
  if (method === "GET" || origin === null || origin === ctx.settings.publicUrl) return;
  if (URL.canParse(origin) && new URL(origin).host === headers.get("host")) return;
  throw new IntentlogError("forbidden", "This request came from another site.");
}

function requireProject(actor: Actor, route: Route): void {
  if (actor.kind !== "operator" || actor.project || route.permission === "operator") return;
  throw new IntentlogError(
    "conflict",
    "This store is not set up. Run intentlog init, or open the link that intentlog serve prints.",
  );
}

/** A caller who could not use the route with any body hears that, and not what is wrong with this one. */
async function jsonBody(
  route: Route,
  actor: Actor,
  request: Request,
  chunks: AsyncIterable<Uint8Array>,
): Promise<Json> {
  try {
    return decodeJson(await readBytes(request, chunks));
  } catch (error) {
    const { permission } = route;
    if (permission === "member" || permission === "operator") throw error;
    if (![...actor.grants.keys()].some((project) => can(actor, permission, project))) authorise(actor, permission);
    throw error;
  }
}

type Env = { Bindings: { incoming?: IncomingMessage } | undefined };

/** Such a body goes to the disk as it comes, and takes no memory. */
const isStreamed = ({ body }: Route): boolean => Array.isArray(body) && body.includes("application/octet-stream");

function handlerOf(ctx: Context, route: Route): Handler<Env> {
  return (hono) =>
    admit(ctx, async (hold) => {
      const request = hono.req.raw;
      const query = hono.req.query();
      const choice = { required: query.project, preferred: getCookie(hono, PROJECT_COOKIE) };
      const actor = await authenticate(ctx, request.headers, choice, route.checksKeyAgain);
      if (actor.kind === "user") refuseCrossSite(ctx, request);
      if (route.permission === "operator" && actor.kind !== "operator") {
        throw new IntentlogError("forbidden", "Only the intentlog command, on the server itself, may do this.");
      }
      requireProject(actor, route);

      const chunks = (): AsyncIterable<Uint8Array> => {
        const received = bodyChunks(request, hono.env?.incoming);
        return isStreamed(route) ? received : hold(received);
      };
      const body =
        route.body && !Array.isArray(route.body) ? await jsonBody(route, actor, request, chunks()) : undefined;
      const param = (name: string): string => hono.req.param(name) ?? "";
      const call = { ctx, actor, request, param, query, body, chunks };
      const answer = await (isList(route) && query.format ? exportList(route, call) : route.handle(call));
      return answer instanceof Response ? answer : json(answer);
    });
}

/** The whole API as one function, served over HTTP or called by the CLI. */
export function createApi(ctx: Context): Api {
  const app = new Hono<Env>();

  app.use(async (hono, next) => {
    const startMs = performance.now();
    await next();
    const path = routePath(hono);
    observeRequest(ctx, path === "/*" ? "unknown" : `${hono.req.method} ${path}`, hono.res.status, startMs);
  });
  app.route("/api", operatingRoutes(ctx));
  app.get("/api/v1/public-keys.json", async () => json(await publicKeys(ctx)));
  app.get("/api/v1/openapi.json", () => json(ctx.shared("openapi", () => openApiDocument(ROUTES))));
  app.route("/api/sso", singleSignOn(ctx));

  for (const route of ROUTES) app.on(route.method, fullPath(route), handlerOf(ctx, route));

  app.notFound(() =>
    problem(new IntentlogError("not_found", "There is no such route. See /api/v1/openapi.json."), ctx.log),
  );
  app.onError((error, hono) => {
    const answer = problem(error, ctx.log);
    return ROUTES.find((route) => fullPath(route) === routePath(hono))?.restate?.(hono.req.raw, answer) ?? answer;
  });
  return app.fetch;
}
