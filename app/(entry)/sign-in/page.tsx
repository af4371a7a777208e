import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { type PageProps, queryOf } from "@/app/_server/page";
import { currentVisit, requestContext } from "@/app/_server/visit";
import { EntryCard } from "@/components/access/entry-card";
import { withQuery } from "@/components/shell/href";
import { ActionForm, SubmitButton } from "@/components/ui/action-form";
import { buttonClass } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { isSetUp } from "@/lib/features/projects/set-up";
import { signInAction } from "./actions";
import { localPath } from "./local-path";

export const metadata: Metadata = { title: "Sign in" };

const SSO_FAILURES = new Map([
  ["forbidden", "None of your groups has a role here. Ask an admin."],
  ["conflict", "Your provider gave no verified email address for you."],
  ["link_expired", "The sign-in took too long, or began at another address. Try again."],
]);

export default async function SignInPage(props: PageProps): Promise<ReactNode> {
  const query = await queryOf(props);
  const next = localPath(query.next);
  const ctx = await requestContext();
  if (await currentVisit()) redirect(next);
  if (!(await isSetUp(ctx.db))) {
    return (
      <EntryCard
        title="Not set up yet"
        description="Open the one-time link that the server printed in its terminal. It creates the administrator and the first project. If the link is lost, restart the server for a new one."
      />
    );
  }
  return (
    <EntryCard title="Sign in">
      {query.failure && (
        <Notice tone="danger" role="alert">
          {SSO_FAILURES.get(query.failure) ?? "Single sign-on failed. The server's log has the cause."}
        </Notice>
      )}
      {ctx.settings.sso && (
        <a href={withQuery("/api/sso/start", { next })} className={buttonClass()}>
          Use single sign-on
        </a>
      )}
      <ActionForm action={signInAction} values={{ next }} footer={<SubmitButton>Sign in</SubmitButton>}>
        <TextField name="email" label="Email" type="email" autoComplete="username" required autoFocus />
        <TextField name="password" label="Password" type="password" autoComplete="current-password" required />
      </ActionForm>
      <p className="text-faint text-xs">
        No account? An admin can send you an invitation link. If you have forgotten your password, whoever runs this
        server can set another with <code className="whitespace-nowrap font-mono">intentlog reset-password</code>.
      </p>
    </EntryCard>
  );
}
