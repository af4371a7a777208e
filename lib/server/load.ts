/** Load older than a few of these is forgotten. */
const MEMORY_MS = 300;

/** How much of the recent past the server has spent with a request under way. */
export class Load {
  private underWay = 0;
  private average = 0;
  private sinceMs: number;

  constructor(private readonly nowMs: () => number = () => performance.now()) {
    this.sinceMs = nowMs();
  }

  /** Gives the function to call when the request is over. */
  begin(): () => void {
    this.share();
    this.underWay++;
    return () => {
      this.share();
      this.underWay--;
    };
  }

  /** From 0 to 1. */
  share(): number {
    const nowMs = this.nowMs();
    const kept = Math.exp((this.sinceMs - nowMs) / MEMORY_MS);
    this.sinceMs = nowMs;
    this.average = this.average * kept + Math.min(1, this.underWay) * (1 - kept);
    return this.average;
  }
}
