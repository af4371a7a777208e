import { isUtf8 } from "node:buffer";
import { type FileHandle, open } from "node:fs/promises";
import { IntentlogError } from "@/lib/core/errors";
import { formatBytes } from "@/lib/core/limits";

const SMALL_FILE_BYTES = 1024 * 1024;

/** Opens a file that the user named. `what` says which, should that fail. */
export async function openInput(path: string, what: string): Promise<FileHandle> {
  const refusal = (cause?: string): IntentlogError =>
    new IntentlogError("invalid_file", `Cannot read ${what} ${path}: ${cause}.`);
  const file = await open(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw refusal(code === "ENOENT" ? "there is no such file" : code);
  });
  if (!(await file.stat()).isDirectory()) return file;
  await file.close();
  throw refusal("it is a folder");
}

/** A key file, a tree head or a policy, whatever an editor did to its start and its line ends. */
export async function readSmallText(path: string, what: string): Promise<string> {
  const file = await openInput(path, what);
  try {
    if ((await file.stat()).size > SMALL_FILE_BYTES) {
      throw new IntentlogError(
        "invalid_file",
        `${path} is over ${formatBytes(SMALL_FILE_BYTES)}, so it is not ${what}.`,
      );
    }
    const bytes = await file.readFile();
    if (!isUtf8(bytes)) throw new IntentlogError("invalid_file", `${path} is not UTF-8 text. Save it as UTF-8.`);
    return `${bytes.toString().trim().replaceAll("\r\n", "\n")}\n`;
  } finally {
    await file.close();
  }
}
