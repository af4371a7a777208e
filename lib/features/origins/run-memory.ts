import { LRUCache } from "lru-cache";

const IDLE_MS = 15 * 60_000;

/** What this process remembers of the runs that it has read lately, so that it reads only their new records. */
export class RunMemory<Value extends { size(): number }> {
  private readonly values: LRUCache<number, Value>;
  private readonly turns = new Map<number, Promise<unknown>>();
  private readonly forgotten = new Set<number>();

  constructor(maxSize: number) {
    // One run may take half, so that the largest still fits beside others.
    const sizeCalculation = (value: Value): number => Math.min(value.size() + 1, maxSize / 2);
    this.values = new LRUCache({ max: 2_000, maxSize, sizeCalculation, ttl: IDLE_MS, ttlAutopurge: true });
  }

  /** Work on one run takes turns. It gives back what to remember; if it throws, nothing is. */
  use<Result>(
    chain: number,
    work: (known: Value | undefined) => Promise<[Value | undefined, Result]>,
  ): Promise<Result> {
    const take = async (): Promise<Result> => {
      const known = this.values.get(chain);
      this.values.delete(chain);
      this.forgotten.delete(chain);
      const [value, result] = await work(known);
      if (!this.forgotten.delete(chain)) this.values.set(chain, value);
      return result;
    };
    const turn = (this.turns.get(chain) ?? Promise.resolve()).then(take, take).finally(() => {
      if (this.turns.get(chain) === turn) this.turns.delete(chain);
    });
    this.turns.set(chain, turn);
    return turn;
  }

  /** The runs for which `use` would have to wait. */
  inUse(): number[] {
    return [...this.turns.keys()];
  }

  /** What is remembered of the runs that are not in use. */
  idle(): [chain: number, value: Value][] {
    return [...this.values.entries()];
  }

  /** It does not wait for work under way, so it is safe inside a transaction. */
  forget(chain: number): void {
    this.values.delete(chain);
    if (this.turns.has(chain)) this.forgotten.add(chain);
  }
}
