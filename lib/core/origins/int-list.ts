const PAGE_BITS = 16;
const PAGE = 1 << PAGE_BITS;

/** A growing list of 32-bit integers outside the garbage collector's heap. A long one grows without being copied. */
export class IntList {
  length = 0;
  private readonly pages = [new Int32Array(256)];

  get(index: number): number {
    return (this.pages[index >>> PAGE_BITS] as Int32Array)[index & (PAGE - 1)] as number;
  }

  set(index: number, value: number): void {
    (this.pages[index >>> PAGE_BITS] as Int32Array)[index & (PAGE - 1)] = value;
  }

  /** Adds this many zeros, and gives the index of the first. */
  extend(count: number): number {
    const { pages, length } = this;
    this.length += count;
    const first = pages[0] as Int32Array;
    if (first.length < PAGE && this.length > first.length) {
      const grown = new Int32Array(Math.min(PAGE, 2 * this.length));
      grown.set(first);
      pages[0] = grown;
    }
    while (this.length > pages.length * PAGE) pages.push(new Int32Array(PAGE));
    return length;
  }
}
