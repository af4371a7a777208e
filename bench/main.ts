import { Argument, Command } from "commander";
import { wholeNumber } from "@/lib/cli/options";
import { describeMachine, skippedRow, TABLE_HEAD, tableRow } from "./harness/report";
import type { Bench } from "./harness/section";
import { askPostgres, withStore } from "./harness/store";
import { SECTIONS } from "./sections/all";

const SIZES = [100, 1_000, 10_000, 100_000];
const count = wholeNumber(100_000_000);
const program = new Command("npm run bench --")
  .addArgument(new Argument("[sections...]", "all, by default").choices(SECTIONS.map(({ name }) => name)))
  .option("--sizes <steps>", "sizes, with commas between", (text) => text.split(",").map(count), SIZES)
  .option("--repeats <number>", "samples for each figure", count, 5)
  .option("--no-embedded", "use only the Postgres server at DATABASE_URL")
  .option(
    "--keep <name>",
    "keep the store under this name, and use it again: for search, scale, sweep, jobs and commands",
  )
  .parse();
const { sizes, repeats, embedded, keep } = program.opts<{
  sizes: number[];
  repeats: number;
  embedded: boolean;
  keep?: string;
}>();

function benchOn(serverUrl: string | undefined): Bench {
  return {
    sizes: sizes.toSorted((a, b) => a - b),
    largest: Math.max(...sizes),
    isEmbedded: !serverUrl,

    withStore: (use, options) => withStore(serverUrl, use, { ...options, keep }),
    async sample(measure) {
      const samples = [];
      for (let repeat = 0; repeat < repeats; repeat++) samples.push(await measure(repeat));
      return samples;
    },
    report: (...row) => console.log(tableRow(...row)),
    skip: (...row) => console.log(skippedRow(...row)),
  };
}

const databases: { title: string; url?: string }[] = embedded ? [{ title: ", embedded" }] : [];
const url = process.env.INTENTLOG_BENCH_DATABASE_URL;
if (url) databases.push({ title: `, Postgres ${await askPostgres(url, "show server_version")}`, url });
if (databases.length === 0) program.error("--no-embedded needs DATABASE_URL.");

console.log(describeMachine());
for (const section of SECTIONS) {
  if (program.args.length > 0 && !program.args.includes(section.name)) continue;
  for (const database of section.needsNoStore ? [{ title: "" }] : databases) {
    console.log(`\n### ${section.name}${database.title}\n\n${TABLE_HEAD}`);
    await section.run(benchOn(database.url));
  }
}
