import { readFileSync } from "node:fs";

/** Runs the snippet of docs/policies.md that imports this function, and gives the policy that it makes. */
export function documentedPolicy(imported: Record<string, unknown>, env = {}) {
  const snippets = [...readFileSync("docs/policies.md", "utf8").matchAll(/```js\nimport \{ (\w+) \}.*?\n(.*?)```/gs)];
  const [, , code] = snippets.find(([, name]) => name in imported)!;
  const scope = { ...imported, readFileSync, process: { env } };
  return new Function(...Object.keys(scope), `${code}return policy;`)(...Object.values(scope));
}
