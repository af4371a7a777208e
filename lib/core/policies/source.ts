import type { Sha256 } from "@/lib/core/crypto";

/** One text for a policy however an editor or a checkout saved it, so that it has one digest. */
export const normalPolicyText = (text: string): string =>
  `${text
    .replace(/^\ufeff/gm, "")
    .replace(/\r\n?/g, "\n")
    .trim()}\n`;

/** The version of a text that is given none. The SDK and the server both use it, so they agree unasked. */
export const versionOfText = (text: string, sha256: Sha256): string => sha256(normalPolicyText(text)).slice(0, 12);
