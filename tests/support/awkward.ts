import fc from "fast-check";

const TEXTS = [
  ...["", " ", "x", "\0", "a\0b", "\ud800", "日本😀", "'", '"', "\\", "%", "_", "%00", "..", "a/b", "{}", "[]", "null"],
  ...[
    "__proto__",
    "constructor",
    "toJSON",
    "\r\nx: y",
    "<script>",
    "=1+1",
    "\u202e",
    "x".repeat(513),
    "é".repeat(5_000),
  ],
  ...["0", "-1", "1.5", "1e21", "2147483648", "9007199254740993", "9".repeat(30), "NaN", "0x10", "1.2", "1_2", "-1.-1"],
  ...["0000-01-01", "9999-12-31", "2027-02-30", "2027-01-02", "9999-12-31T23:59:59-23:59", "2027-01-02T23:59:60Z"],
  ...[`sha256:${"0".repeat(64)}`, "sha256:", "0".repeat(32), "true", "false", `${"9".repeat(17)}.${"9".repeat(17)}`],
];
const NUMBERS = [0, 1, 2, -1, 0.5, 30, 32_768, 2 ** 31, 2 ** 53 - 1, 1e21, 1e308, 5e-324];

export const awkwardText = fc.constantFrom(...TEXTS);

export const awkwardValue = fc.oneof(awkwardText, fc.constantFrom(...NUMBERS, null, true, [], {}, [[]], [null]));

/** Values that nearly fit a JSON Schema, so that many pass its checks and reach the code behind it. */
export function nearly(schema: any, known: string[], root = schema): fc.Arbitrary<unknown> {
  const of = (part: any) => nearly(part ?? {}, known, root);
  const fitting = (): fc.Arbitrary<unknown> => {
    if (schema.$ref) return of(root.$defs[schema.$ref.split("/").at(-1)]);
    if ("const" in schema || schema.enum) return fc.constantFrom(...(schema.enum ?? [schema.const]));
    if (schema.anyOf ?? schema.oneOf) return fc.oneof(...(schema.anyOf ?? schema.oneOf).map(of));
    if (schema.type === "array") return fc.array(of(schema.items), { maxLength: 2 });
    if (schema.type === "boolean") return fc.boolean();
    if (schema.type === "integer" || schema.type === "number") return fc.constantFrom(...NUMBERS, schema.maximum ?? 1);
    if (schema.type !== "object") return fc.oneof(awkwardText, fc.constantFrom(...known));
    const fields = Object.entries(schema.properties ?? {}).map(([name, part]) => [name, of(part)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
  };
  return fc.oneof({ weight: 20, arbitrary: fitting() }, { weight: 1, arbitrary: awkwardValue });
}

/** The value with one part of it replaced or taken out. */
export function mutated(value: object): fc.Arbitrary<any> {
  const paths: string[][] = [];
  const walk = (part: unknown, path: string[]) => {
    if (path.length > 0) paths.push(path);
    if (part && typeof part === "object") for (const [key, inner] of Object.entries(part)) walk(inner, [...path, key]);
  };
  walk(value, []);
  return fc.tuple(fc.constantFrom(...paths), fc.option(awkwardValue, { nil: undefined })).map(([path, other]) => {
    const copy = JSON.parse(JSON.stringify(value));
    path.slice(0, -1).reduce((part, key) => part[key], copy)[path.at(-1)!] = other;
    return copy;
  });
}

/** The bytes with a stretch cut out, repeated or overwritten. */
export function damaged(bytes: Uint8Array): fc.Arbitrary<Buffer> {
  const noise = fc.oneof(fc.uint8Array({ maxLength: 8 }), awkwardText.map(Buffer.from));
  const place = fc.noBias(fc.nat(bytes.length));
  return fc
    .tuple(place, fc.oneof(fc.integer({ min: -20, max: 20 }), fc.constant(bytes.length)), noise)
    .map(([at, cut, put]) => Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(Math.max(0, at + cut))]));
}

/** Seeded. `INTENTLOG_TEST_SEED` and `INTENTLOG_TEST_FUZZ`, a multiplier, try more than CI has time for. */
export const samples = <Value>(arbitrary: fc.Arbitrary<Value>, count: number) =>
  fc.sample(arbitrary, {
    seed: Number(process.env.INTENTLOG_TEST_SEED ?? 1),
    numRuns: count * Number(process.env.INTENTLOG_TEST_FUZZ ?? 1),
  });
