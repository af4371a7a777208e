import { canonicalJson } from "@/lib/core/json/canonical";

const BASE_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** Made afresh for each response: the HTTP server writes Content-Length into the object that it is given. */
export const headersFor = (contentType: string): Record<string, string> => ({
  ...BASE_HEADERS,
  "content-type": contentType,
});

export function json(value: unknown, status = 200): Response {
  return new Response(JSON.stringify(value ?? {}), { status, headers: headersFor("application/json") });
}

/** For an answer that holds content, whose long numbers JSON.stringify would not keep. */
export function exactJson(value: unknown, status = 200): Response {
  return new Response(canonicalJson(value), { status, headers: headersFor("application/json") });
}

/** Headers under which hostile bytes can be saved, but never rendered or run. */
export function downloadHeaders(fileName: string, contentType = "application/octet-stream"): Record<string, string> {
  return {
    ...headersFor(contentType),
    "content-disposition": `attachment; filename="${fileName}"`,
    "content-security-policy": "default-src 'none'; sandbox",
  };
}
