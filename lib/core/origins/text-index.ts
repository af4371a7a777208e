import { IntList } from "./int-list";
import { passagesOf } from "./passages";
import { TermPlaces } from "./term-places";

interface Match<Source> {
  source: Source;
  start: number;
  end: number;
  /** Of the passage in which the match starts. */
  wordPairs: number;
  /** How many terms the index held before this one. */
  place: number;
}

/** Of a term's places, this many of the first and of the last are tried, so a search costs the same in any run. */
const PLACES_TRIED = 64;
/** Bounds memory. It is about 30 MB of English. */
const MAX_TERMS = 5_000_000;
const TERMS_AT_ONCE = 10_000;

const FIELDS = 5;
const [TERM, SOURCE, START, END, WORD_PAIRS] = [0, 1, 2, 3, 4];

/** Finds sequences of terms in the texts that it was given. It keeps offsets, not the texts. */
export class TextIndex<Source> {
  size = 0;
  isComplete = true;
  private readonly sources: Source[] = [];
  private readonly places = new TermPlaces();
  /** FIELDS numbers for each place. */
  private readonly rows = new IntList();

  /** Pauses every so often, so that the caller can let other work through. */
  *add(source: Source, text: string): Generator<void> {
    const { rows } = this;
    const sourceNumber = this.sources.push(source) - 1;
    for (const { terms, wordPairs } of passagesOf(text)) {
      for (const { key, start, end } of terms) {
        this.isComplete = this.size < MAX_TERMS;
        if (!this.isComplete) return;
        const row = rows.extend(FIELDS);
        rows.set(row + TERM, this.places.add(key, this.size));
        rows.set(row + SOURCE, sourceNumber);
        rows.set(row + START, start);
        rows.set(row + END, end);
        rows.set(row + WORD_PAIRS, wordPairs);
        this.size++;
        if (this.size % TERMS_AT_ONCE === 0) yield;
      }
    }
  }

  /** Oldest first, among the first `size` terms: the answer is the one that the index gave when it was that large. */
  find(keys: string[], size: number): Match<Source>[] {
    const terms = keys.map((key) => this.places.termOf(key));
    if (!terms.every((term) => term !== undefined)) return [];
    const counts = terms.map((term) => this.places.countBelow(term, size));
    const count = counts.reduce((least, other) => Math.min(least, other));
    const offset = counts.indexOf(count);
    const tries = Math.min(count, 2 * PLACES_TRIED);
    const tried = Array.from({ length: tries }, (_, index) => (index < PLACES_TRIED ? index : index + count - tries));

    return tried.flatMap((nth) => {
      const place = this.places.at(terms[offset] as number, nth) - offset;
      const last = place + keys.length - 1;
      if (place < 0 || last >= size || this.read(place, SOURCE) !== this.read(last, SOURCE)) return [];
      if (!terms.every((term, index) => this.read(place + index, TERM) === term)) return [];
      const source = this.sources[this.read(place, SOURCE)] as Source;
      return {
        source,
        place,
        start: this.read(place, START),
        end: this.read(last, END),
        wordPairs: this.read(place, WORD_PAIRS),
      };
    });
  }

  private read(place: number, field: number): number {
    return this.rows.get(place * FIELDS + field);
  }
}
