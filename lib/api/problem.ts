import { STATUS_CODES } from "node:http";
import { ERROR_STATUS, type IntentlogError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json/canonical";
import { explainFailure } from "@/lib/server/explain-failure";
import type { Log } from "@/lib/server/log";
import { headersFor } from "./respond";

const PROBLEM_TYPE = "application/problem+json";

function problemBody({ code, message, details }: IntentlogError, status: number): object {
  return { ...details, type: "about:blank", title: STATUS_CODES[status], status, code, detail: message };
}

/** Any failure as an RFC 9457 problem. */
export function problem(error: unknown, log: Log): Response {
  const explained = explainFailure(error, log);
  const status = ERROR_STATUS[explained.code];
  const headers = new Headers(headersFor(PROBLEM_TYPE));
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (status === 429 || status === 503) headers.set("retry-after", "1");
  return new Response(JSON.stringify(problemBody(explained, status)), { status, headers });
}

/** A 409 for a request that was partly served. Its details may hold content, whose long numbers are kept. */
export const partlyRefused = (error: IntentlogError): Response =>
  new Response(canonicalJson(problemBody(error, 409)), { status: 409, headers: headersFor(PROBLEM_TYPE) });
