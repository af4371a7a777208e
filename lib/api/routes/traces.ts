import { decodeJson, readBytes } from "@/lib/api/read-body";
import { headersFor } from "@/lib/api/respond";
import type { Call, Route } from "@/lib/api/route";
import { ERROR_STATUS, IntentlogError, isIntentlogError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/json/value";
import { recordSpans } from "@/lib/features/traces/record-spans";
import { decodeRequest, encodeAnswer } from "@/lib/importers/otlp/protobuf";

const PROTOBUF = "application/x-protobuf";
const JSON_TYPE = "application/json";

const inProtobuf = (body: Uint8Array, status = 200): Response =>
  new Response(body as Uint8Array<ArrayBuffer>, { status, headers: headersFor(PROTOBUF) });

async function exportSpans({ ctx, actor, request, chunks }: Call): Promise<unknown> {
  const type = request.headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();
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
  if (type !== PROTOBUF) return recordSpans(ctx, actor, read);
  try {
    return inProtobuf(encodeAnswer("Response", await recordSpans(ctx, actor, read)));
  } catch (error) {
    // An exporter shows its user this message. For what it retries, it needs only the status and Retry-After.
    if (!isIntentlogError(error) || ERROR_STATUS[error.code] >= 429) throw error;
    return inProtobuf(encodeAnswer("Status", { message: error.message }), ERROR_STATUS[error.code]);
  }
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
  },
];
