import { Command } from "commander";
import { withClient } from "@/lib/cli/client/client";
import { tableLines } from "@/lib/cli/lists";
import { type CommonOptions, projectOption, wholeNumber } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { LIMITS } from "@/lib/core/limits";
import type { Page } from "@/lib/core/run/views";
import type { ScoreView } from "@/lib/core/scores/score";

interface AddOptions extends CommonOptions {
  grader: string;
  graderVersion: string;
  step?: number[];
  comment?: string;
}

const scoresPath = (ref: string): string => `/runs/${encodeURIComponent(ref)}/scores`;

async function add(ref: string, name: string, value: string, options: AddOptions): Promise<void> {
  const { grader, graderVersion: version, step: steps, comment } = options;
  const body = { name, value: value.trim() ? Number(value) : null, grader, version, steps, comment };
  const answer = await withClient(options, (client) => client.post<{ created: boolean }>(scoresPath(ref), body));
  print(options, answer, [answer.created ? "Scored." : "The run already has this score."]);
}

async function list(ref: string, options: CommonOptions): Promise<void> {
  const answer = await withClient(options, (client) => client.get<Page<ScoreView>>(scoresPath(ref)));
  const rows = answer.items.map(({ at, name, value, current, kind, by, grader, version, steps }) => [
    ...[at, name, current ? value : `${value} (replaced)`],
    ...[kind === "person" ? by : grader, version, steps.join(",") || null],
  ]);
  const table = tableLines([["WHEN", "SCORE", "VALUE", "GRADER", "VERSION", "STEPS"], ...rows]);
  print(options, answer, rows.length > 0 ? table : ["This run has no scores."]);
}

const addStep = (text: string, steps: number[] = []): number[] => [...steps, wholeNumber(LIMITS.stepNumber)(text)];

export const scoresCommand = new Command("scores")
  .description("score a run, or list its scores")
  .addCommand(
    new Command("add")
      .description("post a grader's score")
      .argument("<ref>", "a run's ref")
      .argument("<name>", "what is measured")
      .argument("<value>", "a number")
      .requiredOption("--grader <name>", "the program that grades")
      .requiredOption("--grader-version <version>", "its version")
      .option("--step <number>", "a step on which the score rests; give it once for each", addStep)
      .option("--comment <text>", "kept as content")
      .addOption(projectOption())
      .action(add),
  )
  .addCommand(
    new Command("list")
      .description("list a run's scores, the latest first")
      .argument("<ref>", "a run's ref")
      .addOption(projectOption())
      .action(list),
  );
