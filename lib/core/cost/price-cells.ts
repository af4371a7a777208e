/** A cell as the price schema wants it, or why it cannot be told what the cell means. */
export type Reading = { value: string } | { doubt: string };

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MIDNIGHT = /[T ](?:0?0:00(?::00(?:\.0+)?)?(?:Z|\+00:00)?|12:00(?::00)? AM)$/i;

const isoDay = (year: string, month: string | number, day: string): Reading => ({
  value: [year, month, day].map((part) => String(part).padStart(2, "0")).join("-"),
});

export function readDay(cell: string): Reading {
  const text = cell.replace(MIDNIGHT, "");
  const [first = "", second = "", year = "", ...rest] = text.toLowerCase().split(/[-/., ]+/);
  const monthOf = (word: string): number => MONTHS.findIndex((name) => word.length > 2 && name.startsWith(word)) + 1;
  if (rest.length > 0) return { value: cell };
  if (first.length === 4 && !monthOf(first)) return isoDay(first, second, year);
  if (year.length !== 4) return { value: cell };
  if (monthOf(first)) return isoDay(year, monthOf(first), second);
  if (monthOf(second)) return isoDay(year, monthOf(second), first);
  if (text.includes(".") || Number(first) > 12 || Number(first) === Number(second)) return isoDay(year, second, first);
  if (Number(second) > 12) return isoDay(year, first, second);
  return { doubt: "could have the day or the month first. Write it as YYYY-MM-DD" };
}

/** Where cells are set apart by semicolons, a point is as likely to group thousands as a comma is elsewhere. */
export function readRate(cell: string, delimiter: string): Reading {
  const grouping = delimiter === ";" ? /^[1-9]\d{0,2}\.\d{3}$/ : /^[1-9]\d{0,2},\d{3}$/;
  if (grouping.test(cell)) return { doubt: "could be thousands or a fraction. Drop the separator, or add a final 0" };
  const [, whole, fraction] =
    /^([1-9]\d{0,2}(?:,\d{3})+(?=\.)|[1-9]\d{0,2}(?:\.\d{3})+(?=,))[.,](\d+)$/.exec(cell) ?? [];
  return { value: whole ? `${whole.replace(/\D/g, "")}.${fraction}` : cell.replace(",", ".") };
}
