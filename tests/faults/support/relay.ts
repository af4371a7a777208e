import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { emptyBucket, S3_URL } from "@/tests/support/s3";

/** An empty place on the tests' S3 server, behind a relay that can be made to fail. */
export async function faultyBucket() {
  const bucket = {
    fault: "none" as "none" | "reset" | "error" | "lost answer",
    /** While this is set, reading an object waits for it. */
    readsWaitFor: undefined as Promise<unknown> | undefined,
    waitingReads: 0,
    env: {} as Record<string, string | undefined>,
  };
  const relay = createServer(async (request, response) => {
    const { fault } = bucket;
    const { method, headers, url = "" } = request;
    if (fault === "reset") return void response.destroy();
    if (fault === "error") return void response.writeHead(500).end("<Error><Code>InternalError</Code></Error>");
    if (bucket.readsWaitFor && url.includes("x-id=GetObject")) {
      bucket.waitingReads++;
      await bucket.readsWaitFor;
    }
    const onward = forward(S3_URL + url, { method, headers }, (answer) => {
      if (fault === "lost answer") answer.resume().on("end", () => response.destroy());
      else answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
    });
    request.pipe(onward).on("error", () => response.destroy());
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => relay.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  bucket.env = { ...(await emptyBucket()), INTENTLOG_S3_ENDPOINT: endpoint };
  return bucket;
}
