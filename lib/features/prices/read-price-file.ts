import { parse } from "csv-parse/sync";
import { type Reading, readDay, readRate } from "@/lib/core/cost/price-cells";
import { type Price, price } from "@/lib/core/cost/prices";
import { IntentlogError } from "@/lib/core/errors";
import { formatBytes, LIMITS } from "@/lib/core/limits";
import { plural, truncate } from "@/lib/core/text";

const COLUMNS = { tool: "tool", since: "since", currency: "currency", perCall: "per_call", perByte: "per_byte" };
const FIELDS = Object.keys(COLUMNS) as (keyof Price)[];
const HEADER = /(?:^|[,;\t]) *"? *tool *"? *([,;\t])|([,;\t]) *"? *tool *"? *$/i;

function refuse(message: string): never {
  throw new IntentlogError("invalid_file", message);
}

function linesOf(bytes: Uint8Array): string[] {
  if (bytes.length > LIMITS.catalogFileBytes) {
    throw new IntentlogError("too_large", `A price table can have ${formatBytes(LIMITS.catalogFileBytes)}.`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).split(/\r*\n|\r/);
  } catch {
    return refuse("The file is not UTF-8 text. Save it as CSV UTF-8.");
  }
}

/** The rows that hold anything, from the header on. */
function rowsOf(lines: string[]): { delimiter: string; rows: { cells: string[]; line: number }[] } {
  const skipped = lines.findIndex((line) => HEADER.test(line));
  const [, after, before] = HEADER.exec(lines[skipped] ?? "") ?? [];
  const delimiter = after ?? before;
  if (!delimiter) refuse(`The file is not a CSV table with the columns ${Object.values(COLUMNS).join(", ")}.`);
  const rows: { cells: string[]; line: number }[] = [];
  try {
    parse(lines.fill("", 0, skipped).join("\n"), {
      delimiter,
      trim: true,
      relax_column_count: true,
      on_record(record, { lines: line }) {
        const cells = record.map((cell) => cell.trim());
        if (cells.some(Boolean)) rows.push({ cells, line });
        return null;
      },
    });
  } catch (error) {
    refuse(`Line ${(error as { lines?: number }).lines}: a quotation mark is out of place, or is never closed.`);
  }
  return { delimiter, rows };
}

function fieldsOf(header: string[]): (keyof Price | undefined)[] {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");
  const fields = header.map((cell) => FIELDS.find((field) => letters(field) === letters(cell)));
  for (const [index, field] of fields.entries()) {
    if (field && fields.indexOf(field) < index) refuse(`The column ${COLUMNS[field]} is there twice.`);
  }
  // Both rates are required, or a misspelt header would make one of them zero.
  const missing = FIELDS.filter((field) => !fields.includes(field)).map((field) => COLUMNS[field]);
  if (missing.length > 0)
    refuse(`The header lacks the ${missing.length > 1 ? "columns" : "column"} ${missing.join(", ")}.`);
  return fields;
}

function readCell(field: keyof Price, cell: string, delimiter: string): Reading {
  if (field === "tool") return { value: cell };
  if (field === "currency") return { value: cell.toUpperCase() };
  return field === "since" ? readDay(cell) : readRate(cell || "0", delimiter);
}

/** The prices in a CSV file, or a refusal that names the line. Columns that it does not know are left alone. */
export function readPriceFile(bytes: Uint8Array): Price[] {
  const { delimiter, rows } = rowsOf(linesOf(bytes));
  const fields = fieldsOf(rows.shift()?.cells ?? []);
  if (rows.length === 0) refuse("The file has a header and no prices.");
  if (rows.length > LIMITS.prices) refuse(`The file has more than ${plural(LIMITS.prices, "price")}.`);
  return rows.map(({ cells, line }) => {
    if (cells.slice(fields.length).some(Boolean)) refuse(`Line ${line} has more cells than the header.`);
    if (cells.length <= fields.findLastIndex(Boolean)) refuse(`Line ${line} has fewer cells than the header.`);
    const cellOf = (field: keyof Price): string => cells[fields.indexOf(field)] ?? "";
    const values = FIELDS.map((field) => {
      const fault = (cause?: string): never =>
        refuse(`Line ${line}: ${COLUMNS[field]} "${truncate(cellOf(field), 60)}" ${cause}.`);
      const reading = readCell(field, cellOf(field), delimiter);
      if ("doubt" in reading) return fault(reading.doubt);
      const { data, error } = price.shape[field].safeParse(reading.value);
      return [field, data ?? fault(cellOf(field) ? error?.issues[0]?.message : "is empty")];
    });
    const read = Object.fromEntries(values) as Price;
    // A price that was forgotten must not turn an unpriced tool into a free one.
    if (read.perCall === "0" && read.perByte === "0" && !(cellOf("perCall") && cellOf("perByte"))) {
      refuse(`Line ${line} has no price. Write 0 in both columns for a tool that is free.`);
    }
    return read;
  });
}
