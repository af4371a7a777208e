import { passagesOf } from "./passages";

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

function countBelow(rising: readonly number[], limit: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rising[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Finds sequences of terms in the texts that it was given. It keeps offsets, not the texts. */
export class TextIndex<Source> {
  size = 0;
  isComplete = true;
  private readonly sources: Source[] = [];
  private readonly vocabulary = new Map<string, number[]>();
  /** FIELDS numbers for each place. A term is known by its first place. */
  private rows = new Int32Array(256 * FIELDS);

  /** Pauses every so often, so that the caller can let other work through. */
  *add(source: Source, text: string): Generator<void> {
    const sourceNumber = this.sources.push(source) - 1;
    for (const { terms, wordPairs } of passagesOf(text)) {
      for (const { key, start, end } of terms) {
        this.isComplete = this.size < MAX_TERMS;
        if (!this.isComplete) return;
        const places = this.vocabulary.get(key);
        if (places) places.push(this.size);
        else this.vocabulary.set(key, [this.size]);
        const rows = this.roomForRow();
        const row = this.size * FIELDS;
        rows[row + TERM] = places?.[0] ?? this.size;
        rows[row + SOURCE] = sourceNumber;
        rows[row + START] = start;
        rows[row + END] = end;
        rows[row + WORD_PAIRS] = wordPairs;
        this.size++;
        if (this.size % TERMS_AT_ONCE === 0) yield;
      }
    }
  }

  /** Oldest first, among the first `size` terms: the answer is the one that the index gave when it was that large. */
  find(keys: string[], size: number): Match<Source>[] {
    const lists = keys.map((key) => this.vocabulary.get(key) ?? []);
    const counts = lists.map((list) => countBelow(list, size));
    const count = counts.reduce((least, other) => Math.min(least, other));
    const offset = counts.indexOf(count);
    const rarest = lists[offset] ?? [];
    const head = Math.min(count, PLACES_TRIED);
    const tried = [...rarest.slice(0, head), ...rarest.slice(Math.max(head, count - PLACES_TRIED), count)];

    return tried.flatMap((rarestPlace) => {
      const place = rarestPlace - offset;
      const last = place + keys.length - 1;
      if (place < 0 || last >= size || this.read(place, SOURCE) !== this.read(last, SOURCE)) return [];
      if (!lists.every((list, index) => this.read(place + index, TERM) === list[0])) return [];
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
    return this.rows[place * FIELDS + field] as number;
  }

  private roomForRow(): Int32Array {
    if (this.size * FIELDS === this.rows.length) {
      const grown = new Int32Array(this.rows.length * 2);
      grown.set(this.rows);
      this.rows = grown;
    }
    return this.rows;
  }
}
