import { ExactNumber } from "./exact-number";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that JSON escapes
const NEEDS_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;

const quote = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

const FEW_KEYS = 16;

/** By UTF-16 code unit. For the few keys of a record, inserting each in turn is several times faster than `sort`. */
function sortedKeys(object: object): string[] {
  const keys = Object.keys(object);
  if (keys.length > FEW_KEYS) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string;
    let place = next;
    for (; place > 0 && (keys[place - 1] as string) > key; place--) keys[place] = keys[place - 1] as string;
    keys[place] = key;
  }
  return keys;
}

/**
 * The RFC 8785 form of parsed JSON. Members that are `undefined` are left out.
 * Two inputs that the RFC rejects are kept instead, since an audit record must not be lost over them:
 * an ExactNumber stays as written, and a lone surrogate is escaped.
 */
export function canonicalJson(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "boolean" || value === null || Number.isFinite(value)) return String(value);
  if (typeof value !== "object") throw new TypeError(`JSON cannot hold this ${typeof value}`);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (value instanceof ExactNumber) return value.literal;

  let members = "";
  for (const key of sortedKeys(value)) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined) members += `${members && ","}${quote(key)}:${canonicalJson(member)}`;
  }
  return `{${members}}`;
}
