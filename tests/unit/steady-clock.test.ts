import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DAY_MS } from "@/lib/core/retention";
import { SteadyClock } from "@/lib/server/steady-clock";

const HOUR_MS = 3_600_000;
const START = Date.UTC(2030, 0, 1);
const machine = vi.hoisted(() => ({ sleptMs: 0 }));
vi.mock("node:os", () => ({ uptime: () => (performance.now() + machine.sleptMs) / 1000 }));

const log = { error: vi.fn() };
beforeEach(() => {
  log.error.mockClear();
  vi.useFakeTimers({ now: START, toFake: ["Date", "performance"] });
});
afterEach(() => vi.useRealTimers());

const jump = (ms: number) => vi.setSystemTime(Date.now() + ms);
const reading = (clock: SteadyClock) => [clock.now().getTime() - START, clock.isDoubted];

test.each([400 * DAY_MS, -400 * DAY_MS])("a leap of %d ms is reported once, and believed only after an hour", (ms) => {
  const clock = new SteadyClock(log);
  jump(ms);
  expect(reading(clock)).toEqual([0, true]);
  vi.advanceTimersByTime(HOUR_MS - 1);
  expect(reading(clock)).toEqual([HOUR_MS - 1, true]);
  vi.advanceTimersByTime(1);
  expect(reading(clock)).toEqual([ms + HOUR_MS, false]);
  expect(log.error).toHaveBeenCalledOnce();
});

test("a small step, and waking from sleep, are believed at once", () => {
  const clock = new SteadyClock(log);
  jump(-60_000);
  expect(reading(clock)).toEqual([-60_000, false]);
  machine.sleptMs += DAY_MS;
  jump(DAY_MS);
  expect(reading(clock)).toEqual([DAY_MS - 60_000, false]);
  expect(log.error).not.toHaveBeenCalled();
});

test("a start long after the store's last record is doubted for an hour, or until the clock is put right", () => {
  jump(400 * DAY_MS);
  const corrected = new SteadyClock(log, START);
  expect(corrected.isDoubted).toBe(true);
  jump(-400 * DAY_MS);
  expect(reading(corrected)).toEqual([0, false]);

  const idle = new SteadyClock(log, START - 30 * DAY_MS);
  expect(reading(idle)).toEqual([0, true]);
  vi.advanceTimersByTime(HOUR_MS);
  expect(reading(idle)).toEqual([HOUR_MS, false]);
});
