import { decodeJson, readBytes } from "@/lib/api/read-body";
import { headersFor } from "@/lib/api/respond";
import type { Call, Route } from "@/lib/api/route";
import { IntentlogError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/json/value";
import { recordSpans } from "@/lib/features/traces/record-spans";
import { decodeRequest, encodeAnswer } from "@/lib/importers/otlp/protobuf";

const PROTOBUF = "application/x-protobuf";
const JSON_TYPE = "application/json";

const typeOf = ({ headers }: Request): string | undefined =>
  headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();

function inProtobuf(body: Uint8Array, status = 200, others: HeadersInit = headersFor(PROTOBUF)): Response {
  const headers = new Headers(others);
  headers.set("content-type", PROTOBUF);
  return new Response(body as Uint8Array<ArrayBuffer>, { status, headers });
}

/** OTLP wants every failure as a `Status`, in the request's encoding. An exporter shows its user the message. */
async function asStatus(request: Request, problem: Response): Promise<Response> {
  const { status, headers } = problem;
  const body = (await problem.json()) as { detail: string };
  if (typeOf(request) === PROTOBUF)
    return inProtobuf(encodeAnswer("Status", { message: body.detail }), status, headers);
  return new Response(JSON.stringify({ ...body, message: body.detail }), { status, headers });
}

async function exportSpans({ ctx, actor, request, chunks }: Call): Promise<unknown> {
  const type = typeOf(request);
  async function read(): Promise<Json> {
    if (type !== PROTOBUF && type !== JSON_TYPE) {
      throw new IntentlogError(
        "unsupported_media_type",
        `Send OTLP with the Content-Type ${PROTOBUF} or ${JSON_TYPE}.`,
      );
    }
    const bytes = await readBytes(request, chunks());
    return type === PROTOBUF ? decodeRequest(bytes) : decodeJson(bytes);
  }
  const answer = await recordSpans(ctx, actor, read);
  return type === PROTOBUF ? inProtobuf(encodeAnswer("Response", answer)) : answer;
}

export const traceRoutes: Route[] = [
  {
    method: "POST",
    path: "/v1/traces",
    atRoot: true,
    summary: "Record OpenTelemetry spans (OTLP/HTTP). Each trace is a run, and each tool span a step",
    permission: "events.write",
    body: [PROTOBUF, JSON_TYPE],
    answer: [PROTOBUF, JSON_TYPE],
    handle: exportSpans,
    restate: asStatus,
  },
];
