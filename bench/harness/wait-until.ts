import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 180_000;

export async function waitUntil(what: string, everyMs: number, isSo: () => Promise<boolean>): Promise<void> {
  const giveUpMs = performance.now() + PATIENCE_MS;
  while (!(await isSo())) {
    if (performance.now() > giveUpMs) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(everyMs);
  }
}
