import { IntList } from "./int-list";

const [BLOCK, COUNT] = [0, 1];

/** Where each term occurs. A term's places lie side by side in a block, which moves to twice the room when it is full. */
export class TermPlaces {
  private readonly vocabulary = new Map<string, number>();
  /** A term is known by where its BLOCK and COUNT are in this list. */
  private readonly terms = new IntList();
  private readonly blocks = new IntList();

  termOf(key: string): number | undefined {
    return this.vocabulary.get(key);
  }

  /** Places must come in rising order. Gives the term. */
  add(key: string, place: number): number {
    const { terms, blocks } = this;
    let term = this.vocabulary.get(key);
    if (term === undefined) {
      term = terms.extend(2);
      this.vocabulary.set(key, term);
    }
    const count = terms.get(term + COUNT);
    const isFull = (count & (count - 1)) === 0;
    if (isFull) {
      const [from, to] = [terms.get(term + BLOCK), blocks.extend(2 * count || 1)];
      for (let index = 0; index < count; index++) blocks.set(to + index, blocks.get(from + index));
      terms.set(term + BLOCK, to);
    }
    blocks.set(terms.get(term + BLOCK) + count, place);
    terms.set(term + COUNT, count + 1);
    return term;
  }

  at(term: number, index: number): number {
    return this.blocks.get(this.terms.get(term + BLOCK) + index);
  }

  countBelow(term: number, limit: number): number {
    let [low, high] = [0, this.terms.get(term + COUNT)];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.at(term, middle) < limit) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
