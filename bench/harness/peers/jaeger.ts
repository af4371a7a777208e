import { join } from "node:path";
import { fetchText, postAll } from "@/bench/harness/http";
import { SERVICE, type SpanEncoder } from "@/bench/harness/spans";
import { waitUntil } from "@/bench/harness/wait-until";
import type { Peer } from "./peer";

const OTHER_LISTENERS = [
  "collector.grpc-server.host-port",
  "collector.http-server.host-port",
  "query.grpc-server.host-port",
  "http-server.host-port",
  "processor.jaeger-binary.server-host-port",
  "processor.jaeger-compact.server-host-port",
  "processor.zipkin-compact.server-host-port",
];
const SAVED = new RegExp(`^jaeger_(?:collector_)?spans_saved_by_svc_total{.*result="ok",svc="${SERVICE}"} (\\S+)`, "m");

const microseconds = ([seconds, nanos]: [number, number]): number => seconds * 1e6 + Math.round(nanos / 1e3);

/** Jaeger took no OTLP before 1.35, and every version 1 takes this. */
const asZipkin: SpanEncoder = (spans) =>
  Buffer.from(
    JSON.stringify(
      spans.map((span) => ({
        traceId: span.spanContext().traceId,
        id: span.spanContext().spanId,
        parentId: span.parentSpanContext?.spanId,
        name: span.name,
        timestamp: microseconds(span.startTime),
        duration: microseconds(span.duration),
        localEndpoint: { serviceName: SERVICE },
        tags: span.attributes,
      })),
    ),
  );

export const jaeger: Peer = {
  name: "Jaeger",
  program: "jaeger-all-in-one",
  setting: "JAEGER_BIN",
  encode: asZipkin,
  async launch(folder, address) {
    const [admin, query, zipkin] = [await address(), await address(), await address()];
    const args = [
      `--admin.http.host-port=${admin}`,
      `--query.http-server.host-port=${query}`,
      `--collector.zipkin.host-port=${zipkin}`,
      "--collector.queue-size=50000",
      "--badger.ephemeral=false",
      `--badger.directory-key=${join(folder, "keys")}`,
      `--badger.directory-value=${join(folder, "values")}`,
    ];
    for (const flag of OTHER_LISTENERS) args.push(`--${flag}=${await address()}`);
    const saved = async (): Promise<number> => Number(SAVED.exec(await fetchText(`http://${admin}/metrics`))?.[1] ?? 0);
    let sent = 0;
    return {
      args,
      // The first stops it from tracing itself, and the second is for the versions that also listen for OTLP.
      env: { JAEGER_DISABLED: "true", COLLECTOR_OTLP_ENABLED: "false", SPAN_STORAGE_TYPE: "badger" },
      healthUrl: `http://${admin}/`,
      async send({ bodies, spanCounts }) {
        for (const count of spanCounts.values()) sent += count;
        await postAll(`http://${zipkin}/api/v2/spans`, { "content-type": "application/json" }, bodies);
        // It acknowledges spans when they are queued.
        await waitUntil("Jaeger has stored every span", 10, async () => (await saved()) >= sent);
      },
      spansIn: async (traceId) =>
        JSON.parse(await fetchText(`http://${query}/api/traces/${traceId}`)).data[0].spans.length,
      pageOf: (traceId) => `http://${query}/trace/${traceId}`,
    };
  },
};
