import { z } from "zod";
import type { Route } from "@/lib/api/route";
import { snapshotEmbedded } from "@/lib/features/backup/begin-backup";
import { listSigningKeys } from "@/lib/features/keys/list-keys";
import { revocation, revokeSigningKey } from "@/lib/features/keys/revoke-key";
import { rotateKey } from "@/lib/features/keys/rotate-key";
import { consistencyQuery, getConsistency, getInclusion } from "@/lib/features/log/get-proofs";
import { getEvidenceStatus } from "@/lib/features/log/get-status";
import { restoreLog, restoreRequest } from "@/lib/features/log/restore-log";
import { failure, page } from "./answers";

const treeHead = z.string().nullable().describe("A signed C2SP checkpoint");
const proof = z.array(z.string()).describe("RFC 6962 hashes, in hex");

export const logRoutes: Route[] = [
  {
    method: "GET",
    path: "/log",
    summary: "Get the log's tree head, where it has been copied, and the last pass over the store",
    permission: "runs.read",
    answer: z.looseObject({ origin: z.string(), size: z.int(), treeHead, failure: failure.nullable() }),
    handle: ({ ctx, actor }) => getEvidenceStatus(ctx, actor),
  },
  {
    method: "GET",
    path: "/log/consistency",
    summary: "Prove that the log grew from one size to another",
    permission: "runs.read",
    query: consistencyQuery,
    answer: z.object({ from: z.int(), to: z.int(), proof }),
    handle: ({ ctx, actor, query }) => getConsistency(ctx, actor, query),
  },
  {
    method: "GET",
    path: "/runs/:ref/inclusion",
    summary: "Prove that a run's seals and newest leaf are in the log",
    permission: "runs.read",
    answer: z.object({ treeHead, leaves: z.array(z.object({ position: z.int(), leaf: z.string(), proof })) }),
    handle: ({ ctx, actor, param }) => getInclusion(ctx, actor, param("ref")),
  },
  {
    method: "POST",
    path: "/snapshots",
    summary: "Copy the embedded database within the data directory, for intentlog backup to read",
    permission: "operator",
    answer: z.object({}),
    handle: ({ ctx, actor }) => snapshotEmbedded(ctx, actor),
  },
  {
    method: "POST",
    path: "/log/restore",
    summary: "Record that the store was restored from a backup",
    permission: "operator",
    body: restoreRequest,
    answer: z.looseObject({ restore: z.int(), at: z.string(), dropped: z.int() }),
    handle: ({ ctx, actor, body }) => restoreLog(ctx, actor, body),
  },
  {
    method: "GET",
    path: "/signing-keys",
    summary: "List the signing keys. /public-keys.json gives them to anyone, as a verifier takes them",
    permission: "runs.read",
    answer: page(
      z.looseObject({ keyId: z.string(), publicKey: z.string(), status: z.enum(["signing", "retired", "revoked"]) }),
    ),
    handle: async ({ ctx, actor }) => ({ items: await listSigningKeys(ctx, actor), nextCursor: null }),
  },
  {
    method: "POST",
    path: "/signing-keys/rotate",
    summary: "Sign with a new key from now on",
    permission: "operator",
    answer: z.object({ keyId: z.string(), retired: z.string() }),
    handle: ({ ctx, actor }) => rotateKey(ctx, actor),
  },
  {
    method: "POST",
    path: "/signing-keys/:keyId/revoke",
    summary: "Make a retired key count for nothing from a position in the log",
    permission: "operator",
    body: revocation,
    answer: z.object({ keyId: z.string(), revokedFrom: z.int() }),
    handle: ({ ctx, actor, param, body }) => revokeSigningKey(ctx, actor, param("keyId"), body),
  },
];
