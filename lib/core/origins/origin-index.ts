import type { Digest } from "@/lib/core/crypto";
import { type ArgumentValue, argumentValues, type Phrase } from "./argument-values";
import { mayBeTarget } from "./targets";
import { SENTENCE_PAIRS } from "./terms";
import { TextIndex } from "./text-index";

export interface SourceRef {
  kind: "goal" | "message" | "result";
  role?: "system" | "user" | "assistant";
  step?: number;
  /** Of the source's record in its run. */
  position: number;
  digest: Digest;
}

export interface Origin extends SourceRef {
  /** UTF-16 offsets into the source's text as it was given, escapes included. */
  start: number;
  end: number;
  /** The value sits in a sentence, and is not a field or a line of its own. */
  prose: boolean;
  /** The agent had already passed the value to a tool, so this result may only be repeating it. */
  echo: boolean;
}

export interface TracedValue {
  path: string;
  value: string;
  /** An identifier inside the value at `path`, not the whole of it. */
  partial: boolean;
  /** It may name whom or what the call acts on. */
  target: boolean;
  /** The likeliest first, one for each source. Empty if no earlier text held the value. */
  from: Origin[];
}

/** A call's place in its run: its number among the calls, and how many terms had been read before it. */
export interface Moment {
  call: number;
  instructions: number;
  results: number;
}

export interface OriginIndex {
  /** The source is read as the result is iterated, a part at a time. */
  readSource(source: SourceRef & { text: string }): Generator<void>;
  /** Call it for every step, reads too, in its place among the sources. */
  noteCall(argsText: string): Moment;
  /** The answer does not depend on what the index has been given since that moment. Give some of the values, or all as text. */
  trace(args: string | readonly ArgumentValue[], moment: Moment): TracedValue[];
  /** In terms, as a measure of memory. */
  size(): number;
  /** False once the run has more text than the index holds, so that later origins can be missing. */
  isComplete(): boolean;
}

export const MAX_ORIGINS = 5;

type Candidate = Omit<Origin, keyof SourceRef> & { source: SourceRef };

const rank = ({ source, echo, prose }: Candidate): number => (source.kind !== "result" ? 0 : echo ? 3 : prose ? 2 : 1);

function likeliest(candidates: Candidate[]): Origin[] {
  const bySource = new Map<SourceRef, Candidate>();
  for (const candidate of candidates.sort((a, b) => rank(a) - rank(b))) {
    if (bySource.size < MAX_ORIGINS && !bySource.has(candidate.source)) bySource.set(candidate.source, candidate);
  }
  return [...bySource.values()].map(({ source, ...passage }) => ({ ...source, ...passage }));
}

/** Answers "where did this argument come from?" for one run, fed in the run's order. */
export function createOriginIndex(): OriginIndex {
  // Apart, so that no flood of results can crowd out what the user said.
  const instructions = new TextIndex<SourceRef>();
  const results = new TextIndex<SourceRef>();
  const instructionDigests = new Set<Digest>();
  const firstUses = new Map<string, Moment>();
  let calls = 0;

  function tracePhrase(phrase: Phrase, namesTarget: boolean, moment: Moment): Omit<TracedValue, "path" | "partial"> {
    const { value, keys, wordPairs, isLink } = phrase;
    const firstUse = firstUses.get(keys.join(" ")) ?? moment;
    const matches = [...instructions.find(keys, moment.instructions), ...results.find(keys, moment.results)];
    const candidates = matches.map((match) => ({
      source: match.source,
      start: match.start,
      end: match.end,
      prose: match.wordPairs - wordPairs >= SENTENCE_PAIRS,
      echo: match.source.kind === "result" && match.place >= firstUse.results,
    }));
    // A link that the agent passes on unopened sends its reader there, whichever argument holds it.
    return { value, target: namesTarget || (isLink && firstUse.call === moment.call), from: likeliest(candidates) };
  }

  return {
    *readSource({ text, ...source }) {
      if (source.kind === "result") yield* results.add(source, text);
      // The model's own words explain nothing, and an imported goal is also the first message.
      else if (source.role !== "assistant" && !instructionDigests.has(source.digest)) {
        instructionDigests.add(source.digest);
        yield* instructions.add(source, text);
      }
    },

    noteCall(argsText) {
      const moment = { call: ++calls, instructions: instructions.size, results: results.size };
      for (const argument of argumentValues(argsText)) {
        for (const { keys, wordPairs } of [argument, ...argument.identifiers]) {
          // No result that is indexed can echo it any more, and it is no link.
          if (!results.isComplete && wordPairs > 0) continue;
          const phrase = keys.join(" ");
          if (!firstUses.has(phrase)) firstUses.set(phrase, moment);
        }
      }
      return moment;
    },

    trace(args, moment) {
      return (typeof args === "string" ? [...argumentValues(args)] : args).flatMap((argument) => {
        const { path } = argument;
        const whole = { path, partial: false, ...tracePhrase(argument, mayBeTarget(argument, argument), moment) };
        const isExplained = whole.from.some(({ echo }) => !echo);
        const inside = argument.identifiers.map((phrase) => ({
          path,
          partial: true,
          ...tracePhrase(phrase, !isExplained && mayBeTarget(argument, phrase), moment),
        }));
        return [whole, ...inside];
      });
    },

    size: () => instructions.size + results.size + firstUses.size,
    isComplete: () => instructions.isComplete && results.isComplete,
  };
}
