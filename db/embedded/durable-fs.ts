import { fsyncSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { syncPath } from "@/db/sync-path";

/** The part of Emscripten's file system that is patched here. It is internal, so PGlite's version is pinned. */
interface EmscriptenNodeFs {
  stream_ops: { fsync?(stream: { nfd?: number; node: unknown }): number };
  realPath(node: unknown): string;
  tryFSOperation(operation: () => void): void;
}

/** PGlite's file system drops every fsync, so a commit could be lost with the power. This one passes them on. */
export class DurableFs extends NodeFS {
  override async init(...[pg, options]: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(pg, options);
    const addFsync = (module: unknown): void => {
      const fs = (module as { NODEFS: EmscriptenNodeFs }).NODEFS;
      fs.stream_ops.fsync = ({ nfd, node }) => {
        // Emscripten keeps no descriptor open for a directory.
        fs.tryFSOperation(() => (nfd === undefined ? syncPath(fs.realPath(node)) : fsyncSync(nfd)));
        return 0;
      };
    };
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addFsync] } };
  }
}

// `-F` turns fsync off, and fdatasync, the default for the log, is a no-op under Emscripten.
export const DURABLE_START = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  ...["fsync=on", "wal_sync_method=fsync"].flatMap((setting) => ["-c", setting]),
];
