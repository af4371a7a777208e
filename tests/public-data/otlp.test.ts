import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exportOf, keyValues } from "@/tests/support/spans";
import { ofType, readEvents } from "@/tests/unit/importers/read";

const root = process.env.INTENTLOG_PUBLIC_DATA;

/** A span dump has the attributes that a real emitter wrote, in an envelope that is not OTLP's. */
const asOtlp = (dump: Buffer) =>
  exportOf(
    JSON.parse(dump.toString()).map((span) => ({
      traceId: span.trace_id.replace("0x", ""),
      spanId: span.span_id.replace("0x", ""),
      parentSpanId: span.parent_span_id?.replace("0x", ""),
      name: span.name,
      status: span.status,
      attributes: keyValues(span.attributes),
    })),
  );

describe.skipIf(!root)("published traces", () => {
  test.each(["otlp-agent-evalkit", "otlp-proto", "spans-strands-evals"])(
    "%s gives its published calls, each with arguments and a result, and a goal for each run",
    async (set) => {
      const { files } = JSON.parse(readFileSync(join(root, set, "expected.json"), "utf8"));
      for (const [path, expected] of Object.entries<any>(files)) {
        const file = readFileSync(join(root, set, "files", path));
        const events = await readEvents(set.startsWith("otlp") ? file : asOtlp(file));
        const perTool = {};
        for (const { tool } of ofType(events, "step")) perTool[tool] = (perTool[tool] ?? 0) + 1;
        expect(perTool, path).toEqual(expected.per_tool);
        const texts = events.flatMap(({ args, result }) => (args ?? result)?.text ?? []);
        expect(texts, path).toHaveLength(2 * expected.tool_calls);
        const goals = ofType(events, "run.started").map(({ goal }) => goal.text);
        expect(goals, path).toEqual(
          Array(expected.runs_with_tools ?? expected.runs).fill(expect.stringMatching(/^\w/)),
        );
      }
    },
  );
});
