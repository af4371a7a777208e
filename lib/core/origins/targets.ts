import type { ArgumentValue, Phrase } from "./argument-values";
import { SENTENCE_PAIRS } from "./terms";

/** Arguments that say what a call carries, not whom or what it acts on. */
const PAYLOAD_NAME =
  /(?:body|comment|content|description|location|message|note|query|reason|subject|summary|text|title)s?$/i;
const ID_NAME = /(?:^|[_-])ids?$|[a-z]I[dD]s?$/;
/** An amount, a date or a time. Longer runs of digits are account or phone numbers. */
const QUANTITY = /^(?:\d{1,6}(?:\.\d+)?|\d{4}-\d\d-\d\d(?:t\d\d)?|\d\dz|[ap]m)$/;

/** If not, then wherever the argument came from, nothing in it is traced as a target. */
export const mayHoldTarget = (argument: ArgumentValue): boolean =>
  [argument, ...argument.identifiers].some((phrase) => phrase.isLink || mayBeTarget(argument, phrase));

/** Whether the phrase, which is the argument's value or an identifier in it, may name what the call acts on. */
export function mayBeTarget(argument: ArgumentValue, phrase: Phrase): boolean {
  if (PAYLOAD_NAME.test(argument.name) || argument.wordPairs >= SENTENCE_PAIRS) return false;
  return ID_NAME.test(argument.name) || !phrase.keys.every((key) => QUANTITY.test(key));
}
