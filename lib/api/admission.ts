import { IntentlogError } from "@/lib/core/errors";
import { LIMITS } from "@/lib/core/limits";
import { availabilityOf } from "@/lib/server/availability";
import type { Context } from "@/lib/server/context";

type Chunks = AsyncIterable<Uint8Array>;

const overloaded = (cause: string): IntentlogError =>
  new IntentlogError("rate_limited", `This server ${cause}. Nothing was stored: send this again shortly.`);

/**
 * Serves a request, unless the server is overloaded or its database is away.
 * A body that is read through `hold` counts against the server's memory until the request is answered.
 */
export function admit<Result>(
  ctx: Context,
  serve: (hold: (body: Chunks) => Chunks) => Promise<Result>,
): Promise<Result> {
  const availability = availabilityOf(ctx);
  if (availability.requests >= ctx.settings.maxRequests) throw overloaded("has too many requests under way");
  let held = 0;

  async function* hold(body: Chunks): Chunks {
    for await (const chunk of body) {
      held += chunk.length;
      availability.bodyBytes += chunk.length;
      if (availability.bodyBytes > LIMITS.heldRequestBytes) throw overloaded("holds too many large requests");
      yield chunk;
    }
  }

  return availability.untilOutage(() => serve(hold).finally(() => (availability.bodyBytes -= held)));
}
