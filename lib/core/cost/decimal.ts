const DECIMAL = /^(\d{0,40})(?:\.(\d{0,40}))?(?:e([+-]?\d{1,2}))?$/i;

/** A decimal without exponent or needless zeros, with no digit lost. Undefined for anything else. */
export function plainDecimal(text: string): string | undefined {
  const [, whole = "", fraction = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  if (whole + fraction === "") return undefined;
  const point = whole.length + Number(exponent);
  const digits = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0");
  const before = digits.slice(0, Math.max(0, point)).replace(/^0+/, "") || "0";
  const after = digits.slice(Math.max(0, point)).replace(/0+$/, "");
  return after ? `${before}.${after}` : before;
}

/** Every digit, with thousands set apart and at least two decimal places. */
export function formatAmount(amount: string): string {
  const [whole = "0", fraction = ""] = amount.split(".");
  return `${BigInt(whole).toLocaleString("en-US")}.${fraction.padEnd(2, "0")}`;
}
