import { Counter, collectDefaultMetrics, Histogram, Registry } from "prom-client";

const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10];

/** What this process counts as it works. Every label comes from a fixed set, never from a request. */
export class Metrics {
  readonly registry = new Registry();
  readonly requests = new Histogram({
    name: "intentlog_request_duration_seconds",
    help: "Time until a request's answer starts",
    labelNames: ["route", "status"],
    buckets: BUCKETS,
    registers: [this.registry],
  });
  readonly records = this.counter("records_ingested", "Records made from events and imports");
  readonly jobSeconds = this.counter("job_seconds", "Time spent in each background job", ["job"]);
  readonly jobFailures = this.counter("job_failures", "Batches of each background job that failed", ["job"]);
  readonly listReads = this.counter("list_reads", "Reads that may use the replica, by what answered", ["database"]);

  constructor() {
    collectDefaultMetrics({ register: this.registry });
  }

  private counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `intentlog_${name}_total`, help, labelNames, registers: [this.registry] });
  }
}
