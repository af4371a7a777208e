import { once } from "node:events";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";

export interface WorkerSocket extends Duplex {
  /** Resolves when the thread has ended, and so has let go of the directory. */
  stopped: Promise<unknown>;
}

/** Starts the database in a thread of its own, so that no query blocks the server. It lives as long as the socket. */
export async function workerSocket(workerFile: string, directory: string): Promise<WorkerSocket> {
  const worker = new Worker(workerFile, { workerData: directory, execArgv: [] });
  const stopped = new Promise((resolve) => worker.once("exit", resolve));
  await once(worker, "message").catch(async (error: Error) => {
    await stopped;
    const message = `The embedded database in ${directory} cannot start. Is its disk full? ${error.message ?? ""}`;
    throw Object.assign(new Error(message.trim()), { code: "CONNECTION_FAILED" });
  });

  const socket = new Duplex({
    read() {},
    write(request: Buffer, _, done) {
      // A copy, since a view would take the driver's whole buffer along.
      const bytes = new Uint8Array(request);
      worker.postMessage(bytes, [bytes.buffer]);
      done();
    },
    final(done) {
      done();
      this.destroy();
    },
    destroy(error, done) {
      worker.postMessage(null);
      void stopped.then(() => done(error));
    },
  });
  worker.on("message", ({ buffer, byteOffset, length }: Uint8Array) => {
    if (length > 0) socket.push(Buffer.from(buffer, byteOffset, length));
  });
  worker.on("error", (error) => socket.destroy(error)).on("exit", () => socket.destroy());
  return Object.assign(socket, { stopped });
}
