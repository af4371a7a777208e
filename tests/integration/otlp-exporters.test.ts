import { ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { expect, test } from "vitest";
import { serve } from "@/lib/main/serve";
import { sha256 } from "@/lib/server/crypto";
import { storeForFile } from "../support/store";

const store = storeForFile();

test.each([
  { name: "protobuf", Exporter: ProtobufExporter, compression: "gzip", runs: 20, steps: 1_000 },
  { name: "JSON", Exporter: JsonExporter, compression: "none", runs: 10, steps: 100 },
])(
  "the official $name exporter's $runs traces of $steps tool spans are counted back exactly",
  async ({ name, Exporter, compression, runs, steps }) => {
    const server = await serve(store.ctx, { host: "127.0.0.1", port: 0, dashboard: "off" });
    const options = { url: `${server.url}/v1/traces`, headers: store.key.headers, compression, timeoutMillis: 100_000 };
    const batching = { maxQueueSize: 50_000, exportTimeoutMillis: 100_000 };
    const provider = new BasicTracerProvider({
      resource: resourceFromAttributes({ "service.name": name }),
      spanProcessors: [new BatchSpanProcessor(new Exporter(options as any), batching)],
      forceFlushTimeoutMillis: 100_000,
    });
    const tracer = provider.getTracer("test");
    const roots = Array.from({ length: runs }, () =>
      tracer.startSpan("invoke_agent", { attributes: { "intentlog.task_id": name } }),
    );
    for (let step = 1; step <= steps; step++) {
      const attributes = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.arguments": `é${step}` };
      for (const root of roots) {
        tracer.startSpan("execute_tool look", { attributes }, trace.setSpan(ROOT_CONTEXT, root)).end();
      }
      if (step % 250 === 0) await provider.forceFlush();
    }
    for (const root of roots) root.end();
    await provider.shutdown().finally(server.close);

    const { items } = (await store.key.get(`/runs?task=${name}`)).body;
    expect(items).toMatchObject(Array(runs).fill({ steps, gaps: [], sealed: true, agent: name }));
    const stored = (await store.key.get(`/runs/${items[0].ref}/steps?limit=1000`)).body.items;
    expect(new Set(stored.map(({ args }) => args.digest))).toEqual(
      new Set(Array.from({ length: steps }, (_, index) => `sha256:${sha256(`é${index + 1}`)}`)),
    );
    expect((await store.operator.post("/verify")).body).toMatchObject({ ok: true, failures: [] });
  },
  120_000,
);
