import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { IntentlogError } from "@/lib/core/errors";
import { readSsoSettings, type SsoSettings } from "./sso-settings";

export interface S3Settings {
  /** For a server other than Amazon's. */
  endpoint: string | undefined;
  region: string;
  /** Without these, the AWS SDK looks in its usual places. */
  credentials: { accessKeyId: string; secretAccessKey: string } | undefined;
}

export interface Settings {
  /** Holds the keys, and the embedded database where there is no `databaseUrl`. */
  dataDir: string;
  databaseUrl: string | undefined;
  /** A streaming replica of that database, for lists and charts. */
  databaseReadUrl: string | undefined;
  /** The address at which people reach the dashboard, where a proxy stands in front of it. */
  publicUrl: string | undefined;
  logLevel: string;
  /** Without it, no metrics are kept or served. */
  metricsToken: string | undefined;
  /** API requests under way, past which more are refused. */
  maxRequests: number;
  /** How long a server that is told to stop goes on serving, while a load balancer notices. */
  shutdownDelaySeconds: number;
  sso: SsoSettings | undefined;
  /** Lets alerts go to loopback and private networks. */
  alertsAllowPrivate: boolean;
  /** `s3://BUCKET/PREFIX`. Without it, content is kept in the database. */
  contentStore: string | undefined;
  s3: S3Settings;
  keysFile: string;
  /** The text of a key file, in place of the file. */
  keys: string | undefined;
  /** Where tree heads are copied: always a file, and also `s3://BUCKET/PREFIX` or a webhook. */
  treeHeadFile: string;
  treeHeadS3: string | undefined;
  treeHeadWebhook: string | undefined;
}

type Env = Record<string, string | undefined>;

function wholeNumber(env: Env, name: string, least: number): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  if (/^\d{1,6}$/.test(text) && Number(text) >= least) return Number(text);
  throw new IntentlogError("invalid_request", `${name} must be a whole number from ${least} to 999999.`);
}

export function readSettings(env: Env): Settings {
  if (env.DATABASE_READ_URL && !env.DATABASE_URL) {
    throw new IntentlogError("invalid_request", "DATABASE_READ_URL names a replica, so DATABASE_URL must be set too.");
  }
  const dataDir = resolve(env.INTENTLOG_DATA_DIR || ".intentlog");
  return {
    dataDir,
    keysFile: resolve(env.INTENTLOG_KEYS_FILE || join(dataDir, "keys.json")),
    keys: env.INTENTLOG_KEYS || undefined,
    treeHeadFile: resolve(env.INTENTLOG_TREE_HEAD_FILE || join(dataDir, "tree-head")),
    treeHeadS3: env.INTENTLOG_TREE_HEAD_S3 || undefined,
    treeHeadWebhook: env.INTENTLOG_TREE_HEAD_WEBHOOK || undefined,
    databaseUrl: env.DATABASE_URL || undefined,
    databaseReadUrl: env.DATABASE_READ_URL || undefined,
    publicUrl: env.INTENTLOG_PUBLIC_URL ? new URL(env.INTENTLOG_PUBLIC_URL).origin : undefined,
    sso: readSsoSettings(env),
    logLevel: env.INTENTLOG_LOG_LEVEL || "warn",
    metricsToken: env.INTENTLOG_METRICS_TOKEN?.trim() || undefined,
    maxRequests: wholeNumber(env, "INTENTLOG_MAX_REQUESTS", 1) ?? 2_000,
    shutdownDelaySeconds: wholeNumber(env, "INTENTLOG_SHUTDOWN_DELAY", 0) ?? 0,
    alertsAllowPrivate: /^(?:true|1)$/i.test(env.INTENTLOG_ALERTS_ALLOW_PRIVATE ?? ""),
    contentStore: env.INTENTLOG_CONTENT_STORE || undefined,
    s3: {
      endpoint: env.INTENTLOG_S3_ENDPOINT || undefined,
      region: env.INTENTLOG_S3_REGION || env.AWS_REGION || "us-east-1",
      credentials: env.INTENTLOG_S3_ACCESS_KEY_ID
        ? { accessKeyId: env.INTENTLOG_S3_ACCESS_KEY_ID, secretAccessKey: env.INTENTLOG_S3_SECRET_ACCESS_KEY ?? "" }
        : undefined,
    },
  };
}

/** The folder of intentlog's own package.json, whether this code runs from source or from the bundle. */
export function packageRoot(from: string = import.meta.dirname): string {
  return existsSync(join(from, "package.json")) || from === dirname(from) ? from : packageRoot(dirname(from));
}
