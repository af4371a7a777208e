import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";
import { hostname as machineName } from "node:os";
import { bearerOf } from "@/lib/features/access/authenticate";

/** No browser sends a key by itself, and probes reveal nothing, so these may come by any name. */
const isForPrograms = ({ url = "", headers }: IncomingMessage): boolean =>
  /^\/api\/health(?:\/live)?$/.test(url) ||
  (/^\/(?:api|v1)\//.test(url) && bearerOf(headers.authorization) !== undefined);

/** Another site can point its own name at this server, and its pages would then count as ours. */
export function isMisdirected(request: IncomingMessage, publicUrl: string | undefined): boolean {
  if (isForPrograms(request)) return false;
  const name = URL.parse(`http://${request.headers.host ?? ""}`)?.hostname ?? "";
  const ours = ["localhost", machineName().toLowerCase(), publicUrl && new URL(publicUrl).hostname];
  return !ours.includes(name) && !name.endsWith(".localhost") && !isIP(name.replace(/^\[|\]$/g, ""));
}

export function refuseMisdirected(response: ServerResponse): void {
  const advice =
    "intentlog does not answer to this host name. Set INTENTLOG_PUBLIC_URL to the address that people use.\n";
  response.writeHead(421, { "content-type": "text/plain", "x-content-type-options": "nosniff" }).end(advice);
}

/** Pages show hostile text. Whatever gets into one, the browser runs only our scripts and loads nothing from elsewhere. */
export function securePage(
  request: IncomingMessage,
  response: ServerResponse,
  { dev, publicUrl }: { dev: boolean; publicUrl: string | undefined },
): void {
  const policy = [
    "default-src 'self'",
    `script-src 'nonce-${randomBytes(16).toString("base64")}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
  // Next takes the nonce for its scripts from the request.
  request.headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy);
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("cross-origin-opener-policy", "same-origin");
  // Set-up and invitation links carry their token in the URL.
  response.setHeader("referrer-policy", "same-origin");
  if (publicUrl?.startsWith("https:")) response.setHeader("strict-transport-security", "max-age=31536000");
}
