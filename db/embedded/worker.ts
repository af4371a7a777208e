import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { openCluster } from "./cluster";
import { onPanic } from "./panic";

// The thread that runs the embedded database. It speaks Postgres's own protocol, and `null` tells it to shut down.
const port = parentPort as MessagePort;
const cluster = await openCluster(workerData);

let parts: Uint8Array[] = [];

// Its last words name the cause. The next thread recovers from the log.
onPanic(cluster, () => {
  port.postMessage(Buffer.concat(parts));
  return process.exit(1);
});

port.on("message", async (request: Uint8Array | null) => {
  if (request === null) return cluster.close().then(() => port.close());
  // It returns only when the answer is whole, and the bytes that it hands over are good only until the next call.
  void cluster.execProtocolRawStream(request, { syncToFs: false, onRawData: (bytes) => parts.push(bytes.slice()) });
  port.postMessage(Buffer.concat(parts));
  parts = [];
});
port.postMessage(new Uint8Array());
