import { z } from "zod";
import type { Primitives, Signer } from "@/lib/core/crypto";
import { canonicalJson } from "@/lib/core/json/canonical";
import { FORMAT_VERSION } from "@/lib/core/ledger/record";
import { countsAt, type KeySet, keyIdOf, publicKeyText, trustIn } from "./key-set";

const KEY_DOMAIN = "intentlog/key/1\n";

/** One event in the life of a key. `created` and `recovered` are signed by the new key itself, and so prove nothing. */
export const keyStatement = z.strictObject({
  action: z.enum(["created", "rotated", "recovered", "revoked"]),
  at: z.string(),
  publicKey: publicKeyText,
  revokedFrom: z.int().min(0).nullable(),
  signedBy: z.string(),
  signature: z.string(),
});

export type KeyStatement = z.output<typeof keyStatement>;
export type KeyChange = Omit<KeyStatement, "signedBy" | "signature">;

function statementMessage(name: string, { action, at, publicKey, revokedFrom }: KeyChange): string {
  return KEY_DOMAIN + canonicalJson({ action, at, format: FORMAT_VERSION, name, publicKey, revokedFrom });
}

export function signStatement(name: string, change: KeyChange, signer: Signer): KeyStatement {
  return { ...change, signedBy: signer.keyId, signature: signer.sign(statementMessage(name, change)) };
}

/** The set with a change made, unchecked. A revocation can only move to an earlier position. */
export function withChange(set: KeySet, { publicKey, revokedFrom }: KeyChange, { sha256 }: Primitives): KeySet {
  const known = set.keys.find((key) => key.publicKey === publicKey);
  if (!known) return { ...set, keys: [...set.keys, { keyId: keyIdOf(publicKey, sha256), publicKey, revokedFrom }] };
  if (revokedFrom === null || revokedFrom >= (known.revokedFrom ?? Number.POSITIVE_INFINITY)) return set;
  return { ...set, keys: set.keys.map((key) => (key === known ? { ...key, revokedFrom } : key)) };
}

/** Extends trust along statements, oldest first. One counts only if a key that is trusted and not revoked signed it. */
export function followStatements(start: KeySet, statements: readonly KeyStatement[], primitives: Primitives): KeySet {
  return statements.reduce((set, statement) => {
    const changed = withChange(set, statement, primitives);
    if (changed === set) return set;
    const trusted = trustIn(set, primitives);
    const { signedBy, signature } = statement;
    const holds =
      countsAt(trusted, signedBy) && trusted.verify(signedBy, statementMessage(set.name, statement), signature);
    return holds ? changed : set;
  }, start);
}
