import { setTimeout } from "node:timers/promises";
import { warn } from "@/lib/cli/output";
import { messageOf } from "@/lib/sdk/adapters/bridge/notice";
import { Calls } from "./calls";
import type { HeldRun } from "./held-run";
import { linesOf } from "./lines";
import { type Answer, answerIn, errorAnswer, type Message, parsed, RPC, readFromClient } from "./messages";
import { type Lists, unmatched } from "./rules";
import type { OpenUpstream } from "./upstream";

/** How long calls may go on after the client has left. Their results are worth recording. */
const LINGER_MS = 30_000;

function listChecker(lists: Lists): (answer: Answer) => void {
  const offered = new Set<string>();
  return ({ result }) => {
    if (!Array.isArray(result?.tools)) return;
    for (const tool of result.tools) offered.add(String(tool?.name));
    if (result.nextCursor) return;
    for (const name of unmatched(lists, [...offered])) warn(`intentlog: the server has no tool that matches ${name}.`);
  };
}

/** Stands between a client on standard input and output, and a server. Gives the server's failure, if that ended it. */
export async function relay(run: HeldRun, options: Lists & { timeout?: number }, open: OpenUpstream): Promise<unknown> {
  const toClient = (text: string | undefined): void => void (text && process.stdout.write(`${text}\n`));
  const checkLists = listChecker(options);
  const calls = new Calls(run, options, (message) => upstream.send(message));
  const upstream = open((text) => {
    const answer = answerIn(text);
    if (answer && calls.hear(text, answer)) return;
    if (answer) checkLists(answer);
    toClient(text);
  });

  function pass(message: Message, params?: string): void {
    if (message.method === "notifications/cancelled") calls.cancel(Object(parsed(params)).requestId);
    upstream.send(message).catch((error: unknown) => {
      if (message.id === undefined || !message.method) warn(`intentlog: ${messageOf(error)}`);
      else toClient(errorAnswer(message.id, { code: RPC.internal, message: messageOf(error) }));
    });
  }

  const underWay = new Set<Promise<unknown>>();
  async function serveClient(): Promise<void> {
    for await (const line of linesOf(process.stdin)) {
      const reading = readFromClient(line);
      if (reading.kind === "refused") toClient(reading.answer);
      else if (reading.kind === "other") pass(reading.message, reading.params);
      else {
        const call: Promise<unknown> = calls.make(reading.message).then((answer) => {
          toClient(answer);
          underWay.delete(call);
        });
        underWay.add(call);
      }
    }
    await Promise.race([Promise.all(underWay), setTimeout(LINGER_MS)]);
  }

  const signalled = new Promise<void>((stop) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop());
  });
  const failure = await Promise.race([serveClient(), signalled, upstream.ended]).catch((error: unknown) => error);
  await upstream.close();
  calls.abandon();
  await Promise.all(underWay);
  return failure;
}
