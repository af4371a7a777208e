import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { openCluster } from "./cluster";

// The thread that runs the embedded database. It speaks Postgres's own protocol, and `null` tells it to shut down.
const port = parentPort as MessagePort;
const cluster = await openCluster(workerData);

port.on("message", async (request: Uint8Array | null) => {
  if (request === null) return cluster.close().then(() => port.close());
  const parts: Uint8Array[] = [];
  // It returns only when the answer is whole, and the bytes that it hands over are good only until the next call.
  void cluster.execProtocolRawStream(request, { syncToFs: false, onRawData: (bytes) => parts.push(bytes.slice()) });
  port.postMessage(Buffer.concat(parts));
});
port.postMessage(new Uint8Array());
