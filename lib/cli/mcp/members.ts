/** Some decoders, such as Go's, match keys in any letter case. */
const fold = (key: string): string => key.toUpperCase().toLowerCase();

/**
 * The members of a valid JSON object, each as the exact text of its value, by key in lower case.
 * Undefined if a key comes twice, since two readers could then take different values.
 */
export function membersOf(json: string): Map<string, string> | undefined {
  const members = new Map<string, string>();
  let [depth, start, key, isInString] = [0, 0, "", false];
  for (const { 0: token, index } of json.matchAll(/\\.|["{}[\],:]/g)) {
    if (token === '"') isInString = !isInString;
    if (isInString || token === '"') continue;
    if (token === "{" || token === "[") {
      if (++depth === 1) start = index + 1;
      continue;
    }
    if (depth === 1) {
      const text = json.slice(start, index).trim();
      start = index + 1;
      if (token === ":") key = fold(JSON.parse(text));
      else if (members.has(key)) return undefined;
      else if (text) members.set(key, text);
    }
    if (token === "}" || token === "]") depth--;
  }
  return members;
}
