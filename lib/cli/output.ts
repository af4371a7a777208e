import { plural, visibleText } from "@/lib/core/text";

/** JSON.stringify leaves these as they are, and a terminal may obey them. */
const UNESCAPED_CONTROLS = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const escapeUnits = (char: string): string =>
  char.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** One JSON value for a program, or lines for a person. Agent text cannot steer the terminal either way. */
export function print(options: { json?: boolean }, value: unknown, lines: readonly string[]): void {
  const text = options.json
    ? JSON.stringify(value).replace(UNESCAPED_CONTROLS, escapeUnits)
    : visibleText(lines.join("\n"));
  process.stdout.write(`${text}\n`);
}

export function warn(line: string): void {
  process.stderr.write(`${visibleText(line)}\n`);
}

export function warnOfUncounted(waiting: number): void {
  if (waiting > 0) warn(`The latest records of ${plural(waiting, "run")} are not counted yet.`);
}
