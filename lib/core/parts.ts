/** Cuts a list into the longest parts that stay within a weight. One item that is heavier is a part of its own. */
export function* partsOf<Item>(items: Iterable<Item>, most: number, weigh: (item: Item) => number): Generator<Item[]> {
  let part: Item[] = [];
  let weight = 0;
  for (const item of items) {
    if (part.length > 0 && weight + weigh(item) > most) {
      yield part;
      [part, weight] = [[], 0];
    }
    part.push(item);
    weight += weigh(item);
  }
  if (part.length > 0) yield part;
}
