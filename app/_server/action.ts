import { refresh, revalidatePath } from "next/cache";
import { redirect, unstable_rethrow } from "next/navigation";
import type { ActionResult, FormAction } from "@/components/ui/action-result";
import { IntentlogError } from "@/lib/core/errors";
import type { Context } from "@/lib/server/context";
import { explainFailure } from "@/lib/server/explain-failure";
import { currentVisit, requestContext, type Visit } from "./visit";

type Success = Omit<ActionResult & { ok: true }, "ok">;
// biome-ignore lint/suspicious/noConfusingVoidType: most actions just hand on a feature's Promise<void>.
type Work<Given> = (given: Given, form: FormData) => Promise<Success | void>;

/** A form's single-valued fields. Read a list with `form.getAll`. */
export function fieldsOf(form: FormData): Record<string, string> {
  return Object.fromEntries([...form].filter((entry): entry is [string, string] => typeof entry[1] === "string"));
}

function failure(error: IntentlogError, form: FormData): ActionResult {
  const issues = (error.details.issues ?? []) as { path: string; message: string }[];
  const fields = Object.fromEntries(issues.toReversed().map(({ path, message }) => [path, message]));
  const shown = issues.some(({ path }) => form.has(path));
  return { ok: false, message: shown ? "Correct what is marked, and try again." : error.message, fields };
}

/** An action that needs no session, because it checks a password or a one-time link itself. */
export function publicAction(work: Work<Context>): FormAction {
  return async (_previous, form) => {
    const ctx = await requestContext();
    try {
      return { ok: true, ...(await work(ctx, form)) };
    } catch (error) {
      unstable_rethrow(error);
      return failure(explainFailure(error, ctx.log), form);
    }
  };
}

/**
 * An action by the signed-in person, after which the page is rendered again. A form about a project names it in a
 * `project` field, so that switching project in another tab cannot redirect the action.
 */
export function signedInAction(work: Work<Visit>): FormAction {
  return publicAction(async (_ctx, form) => {
    const visit = await currentVisit(fieldsOf(form).project);
    if (!visit) throw new IntentlogError("unauthenticated", "Your session has ended. Sign in again.");
    const success = await work(visit, form);
    refresh();
    return success;
  });
}

/** For an action that changes the person's projects. A plain redirect would keep the layout, which lists them. */
export function redirectAfresh(href: string): never {
  revalidatePath("/", "layout");
  redirect(href);
}
