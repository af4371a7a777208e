import { decodeText } from "@/lib/core/content/encode";
import type { Digest } from "@/lib/core/crypto";
import { mainContent } from "@/lib/core/timeline/entry";
import { previewOf } from "@/lib/core/timeline/preview";
import { liveBytes } from "@/lib/features/content/live-bytes";
import { auditRead, requireContentAccess } from "@/lib/features/reading/read-content";
import { openRun } from "@/lib/features/runs/find-run";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { readTimeline } from "./read-timeline";

const PREVIEWED_BYTES = 32 * 1024;

/** One line of each row's main content, by digest, for a window of the timeline. It is one audited read. */
export async function readPreviews(
  ctx: Context,
  actor: Actor,
  ref: string,
  input: unknown,
): Promise<{ previews: Record<Digest, string> }> {
  const run = await openRun(ctx.db, actor, ref, "content.read");
  await requireContentAccess(ctx, actor, run);
  const { items } = await readTimeline(ctx, actor, ref, input);
  const digests = items.flatMap((entry) => {
    const content = mainContent(entry);
    const isText = content?.type === "text" || content?.type === "json";
    return isText && content.state === "available" && content.size <= PREVIEWED_BYTES ? [content.digest] : [];
  });
  if (digests.length === 0) return { previews: {} };
  const live = await liveBytes(ctx, ctx.db, run, digests);
  await auditRead(ctx, actor, run, { previewsFromRow: items[0]?.entry ?? 0, rows: items.length });
  return { previews: Object.fromEntries([...live].map(([digest, bytes]) => [digest, previewOf(decodeText(bytes))])) };
}
