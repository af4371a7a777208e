import { Console } from "node:console";
import { Command, Option } from "commander";
import { wholeNumber } from "@/lib/cli/options";
import { print } from "@/lib/cli/output";
import { waitForDataDir } from "@/lib/cli/wait-for-data-dir";
import { readSettings } from "@/lib/server/settings";

interface Options {
  port: number;
  host: string;
  dashboard: boolean;
  dev?: boolean;
  json?: boolean;
}

async function run(options: Options): Promise<void> {
  // React and Next choose their production builds by this, when they are first loaded.
  Object.assign(process.env, { NODE_ENV: options.dev ? "development" : "production" });
  // Next prints its own notices, and standard output is for this command's answer alone.
  globalThis.console = new Console(process.stderr);
  const [{ openContext }, { serve }, { sendConsoleToLog }, { keepSteadyTime }] = await Promise.all([
    import("@/lib/main/open-context"),
    import("@/lib/main/serve"),
    import("@/lib/server/log"),
    import("@/lib/main/steady-time"),
  ]);
  const settings = readSettings(process.env);
  const ctx = await waitForDataDir(() => openContext(settings));
  if (!options.dev) sendConsoleToLog(ctx.log);
  try {
    await keepSteadyTime(ctx);
    const dashboard = options.dashboard ? (options.dev ? "dev" : "built") : "off";
    const { url, setUpUrl, close } = await serve(ctx, { host: options.host, port: options.port, dashboard });
    // The handlers stay: Ctrl-C under npm arrives twice, and the second must not cut the shutdown short.
    const stopped = new Promise((stop) => process.on("SIGINT", stop).on("SIGTERM", stop).on("SIGHUP", stop));
    const store = ctx.db.kind === "embedded" ? "the embedded database" : "Postgres";
    print(options, { url, setUpUrl }, [
      `intentlog is serving ${url} on ${store}. Its data directory is ${ctx.settings.dataDir}.`,
      ...(setUpUrl ? ["", "Open this one-time link to create the administrator:", "", `  ${setUpUrl}`, ""] : []),
    ]);
    await stopped;
    await close();
  } finally {
    await ctx.db.close();
  }
}

export const serveCommand = new Command("serve")
  .description("serve the dashboard and the API")
  .addOption(new Option("--port <number>", "the port").default(3000).env("PORT").argParser(wholeNumber(65_535)))
  .option("--host <address>", "the address to listen on", "127.0.0.1")
  .option("--no-dashboard", "serve the API alone")
  .addOption(new Option("--dev", "compile pages as they change").hideHelp())
  .action(run);
