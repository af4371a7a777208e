import { join } from "node:path";
import { fetchText, postAll } from "@/bench/harness/http";
import { asOtlp } from "@/bench/harness/spans";
import type { Peer } from "./peer";

/** The default experiment. */
const EXPERIMENT = "0";
const HEADERS = { "content-type": "application/x-protobuf", "x-mlflow-experiment-id": EXPERIMENT };

export const mlflow: Peer = {
  name: "MLflow",
  program: "mlflow",
  setting: "MLFLOW_BIN",
  encode: asOtlp,
  async launch(folder, address) {
    const url = `http://${await address()}`;
    const { hostname, port } = new URL(url);
    const store = `sqlite:///${join(folder, "mlflow.db")}`;
    return {
      args: ["server", "--host", hostname, "--port", port, "--workers", "1", "--backend-store-uri", store],
      env: { MLFLOW_DISABLE_TELEMETRY: "true", DO_NOT_TRACK: "true", MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false" },
      healthUrl: `${url}/health`,
      send: ({ bodies }) => postAll(`${url}/v1/traces`, HEADERS, bodies),
      spansIn: async (traceId) =>
        JSON.parse(await fetchText(`${url}/api/3.0/mlflow/traces/get?trace_id=tr-${traceId}`)).trace.spans.length,
      pageOf: (traceId) => `${url}/#/experiments/${EXPERIMENT}/traces?selectedEvaluationId=tr-${traceId}`,
    };
  },
};
