// Loaded into a server ahead of its own code. The wall clock is off by the milliseconds in a file, read again at SIGUSR2.
import { readFileSync } from "node:fs";

const read = () => Number(readFileSync(process.env.CLOCK_OFFSET_FILE, "utf8"));
let offsetMs = read();
process.on("SIGUSR2", () => {
  offsetMs = read();
});

const now = Date.now;
Date.now = () => now() + offsetMs;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], made),
});
