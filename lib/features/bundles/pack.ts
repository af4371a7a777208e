import { createTarPacker } from "modern-tar";
import { rootCause } from "@/db/failures";
import { FileChain } from "@/lib/core/bundle/format";
import type { Context } from "@/lib/server/context";
import { sha256 } from "@/lib/server/crypto";
import type { BundleFile } from "@/lib/verifier/bundle-files";

export const jsonFile = (name: string, value: unknown): BundleFile => ({
  name,
  bytes: Buffer.from(`${JSON.stringify(value, null, 2)}\n`),
});

const CHUNK_BYTES = 256 * 1024;

/** The packer gives three small chunks for each file, and each would cost a write to the socket or the disk. */
function inLargeChunks(small: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const reader = small.getReader();
  return new ReadableStream({
    async pull(controller) {
      const chunks: Uint8Array[] = [];
      let [size, isOver] = [0, false];
      while (size < CHUNK_BYTES && !isOver) {
        const { done, value } = await reader.read();
        isOver = done;
        if (value) chunks.push(value);
        size += value?.length ?? 0;
      }
      if (size > 0) controller.enqueue(Buffer.concat(chunks));
      if (isOver) controller.close();
    },
    cancel: (reason) => reader.cancel(reason),
  });
}

/** A tar archive of the files and then a signature over them. Files are drawn only as fast as it is read. */
export function packSigned(ctx: Context, files: AsyncIterable<BundleFile>): ReadableStream<Uint8Array> {
  const { readable, controller } = createTarPacker();
  const mtime = ctx.now();

  async function put({ name, bytes }: BundleFile): Promise<void> {
    const writer = controller.add({ name, size: bytes.length, type: "file", mode: 0o600, mtime }).getWriter();
    await writer.write(bytes);
    await writer.close();
  }

  async function fill(): Promise<void> {
    const chain = new FileChain(sha256);
    for await (const file of files) {
      chain.add(file.name, file.bytes);
      await put(file);
    }
    const { signer } = ctx.keys;
    await put(jsonFile("signature.json", { keyId: signer.keyId, signature: signer.sign(chain.message()) }));
    controller.finalize();
  }

  fill().catch((err: unknown) => {
    ctx.log.warn({ err }, "An export was cut short");
    controller.error(rootCause(err));
  });
  return inLargeChunks(readable);
}
