import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import manifest from "../../package.json" with { type: "json" };
import { buildPrograms } from "../../scripts/steps/build.js";

declare module "vitest" {
  interface ProvidedContext {
    emptyCluster: string;
  }
}

/** Making a cluster takes seconds, so tests copy an empty one. */
export default async function setup(project) {
  await buildPrograms();
  const cache = join(import.meta.dirname, "../../node_modules/.cache");
  const cluster = join(cache, `empty-cluster-${manifest.dependencies["@electric-sql/pglite"]}`);
  if (!existsSync(cluster)) {
    mkdirSync(cache, { recursive: true });
    rmSync(`${cluster}.new`, { recursive: true, force: true });
    await (await PGlite.create(`${cluster}.new`)).close();
    renameSync(`${cluster}.new`, cluster);
  }
  project.provide("emptyCluster", cluster);
}
