import { extname } from "node:path";
import { Command, Option } from "commander";
import { withClient } from "@/lib/cli/client/client";
import { formatOption, type ListOptions, moreLines, pathWith, tableLines, writeExport } from "@/lib/cli/lists";
import { type CommonOptions, projectOption } from "@/lib/cli/options";
import { print, warnOfUncounted } from "@/lib/cli/output";
import { readSmallText } from "@/lib/cli/read-input";
import { DEFAULT_SET, POLICY_LANGUAGES, type PolicySetUse, type RuleUse } from "@/lib/core/policies/views";
import { plural } from "@/lib/core/text";
import type { UsePage } from "@/lib/features/policies/policy-use";
import type { Registered } from "@/lib/features/policies/register-policy";

interface VersionOptions extends CommonOptions {
  set: string;
  policyVersion?: string;
}

async function register(
  files: string[],
  options: VersionOptions & { language?: string; rule?: string[] },
): Promise<void> {
  const texts = await Promise.all(files.map((file) => readSmallText(file, "a policy")));
  const ending = extname(files[0] ?? "").toLowerCase();
  const { set, policyVersion, rule, language = POLICY_LANGUAGES.find((name) => `.${name}` === ending) } = options;
  const body = { set, version: policyVersion, language, text: texts.join("\n"), rules: rule };
  const answer = await withClient(options, (client) => client.post<Registered>("/policies/versions", body));
  const what = `version ${answer.version} of ${answer.set}, with ${plural(answer.rules.length, "rule")}`;
  print(options, answer, [answer.created ? `Registered ${what}.` : `Already registered: ${what}.`]);
}

async function list<Item>(
  options: ListOptions & { cursor?: string },
  path: string,
  query: Record<string, string | undefined>,
  columns: Record<string, (item: Item) => string | number | null>,
): Promise<void> {
  const { format, cursor } = options;
  const address = pathWith(path, { ...query, format, cursor, limit: 1_000 });
  if (format) return withClient(options, (client) => writeExport(client, address));
  const answer = await withClient(options, (client) => client.get<UsePage<Item>>(address));
  const rows = answer.items.map((item) => Object.values(columns).map((cell) => cell(item)));
  const table = [...tableLines([Object.keys(columns), ...rows]), ...moreLines(answer.nextCursor)];
  print(options, answer, rows.length > 0 ? table : ["Nothing is registered or used."]);
  warnOfUncounted(answer.waiting);
}

const listSets = (options: ListOptions): Promise<void> =>
  list<PolicySetUse>(
    options,
    "/policies",
    {},
    {
      LATEST: ({ latest }) => latest,
      VERSIONS: ({ versions }) => versions,
      ALLOWED: ({ allowed }) => allowed,
      DENIED: ({ denied }) => denied,
      "NEVER USED": ({ neverUsed }) => neverUsed,
      SET: ({ set }) => set,
    },
  );

const listRules = (options: VersionOptions): Promise<void> =>
  list<RuleUse>(
    options,
    "/policies/rules",
    { set: options.set, version: options.policyVersion },
    {
      ALLOWED: ({ allowed }) => allowed,
      DENIED: ({ denied }) => denied,
      "LAST USED": ({ lastUsed }) => lastUsed ?? "never",
      RULE: ({ rule }) => rule,
    },
  );

const setOption = (): Option => new Option("--set <name>", "the policy set, as steps name it").default(DEFAULT_SET);

const listing = (name: string): Command =>
  new Command(name)
    .option("--cursor <cursor>", "go on from an earlier page")
    .addOption(formatOption())
    .addOption(projectOption());

export const policiesCommand = new Command("policies")
  .description("register the policies that agents run under, and count their use")
  .addCommand(
    new Command("register")
      .description("store a version for good; doing it again with the same text is harmless")
      .argument("<files...>", "the policy's text; several files are joined in this order")
      .addOption(setOption())
      .option("--policy-version <version>", "as steps give it (default: the start of the text's SHA-256)")
      .addOption(new Option("--language <name>", "default: by the file's ending").choices(POLICY_LANGUAGES))
      .option("--rule <names...>", "rules, beside those found in Cedar and Rego")
      .addOption(projectOption())
      .action(register),
  )
  .addCommand(listing("list").description("list the policy sets").action(listSets))
  .addCommand(
    listing("rules")
      .description("count what each rule of a set allowed and denied")
      .addOption(setOption())
      .option("--policy-version <version>", "only under this version")
      .action(listRules),
  );
