import type { Metadata } from "next";
import { requestHeaders } from "@/app/_server/visit";
import { linkPage } from "@/app/(entry)/link-page";
import { EntryCard } from "@/components/access/entry-card";
import { NewAccountFields } from "@/components/access/new-account-fields";
import { ActionForm, SubmitButton } from "@/components/ui/action-form";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { TextField } from "@/components/ui/field";
import { HostileText } from "@/components/ui/hostile-text";
import { ROLE_SUMMARIES } from "@/lib/core/access";
import { readInvitation } from "@/lib/features/access/accept-invitation";
import { acceptInvitationAction } from "./actions";

export const metadata: Metadata = { title: "Invitation" };

export default linkPage("Ask an admin of the project for a new one.", async (ctx, token) => {
  const { email, projectName, roles, hasAccount, isSignedIn } = await readInvitation(
    ctx,
    token,
    await requestHeaders(),
  );
  const otherWay = ctx.settings.sso ? ", or use single sign-on first and then open this link again" : "";
  return (
    <EntryCard
      title={
        <>
          Join <HostileText text={projectName} />
        </>
      }
      description="You are invited with these roles."
    >
      <DescriptionList>
        {roles.map((role) => (
          <Description key={role} term={role}>
            {ROLE_SUMMARIES[role]}
          </Description>
        ))}
      </DescriptionList>
      <ActionForm action={acceptInvitationAction} values={{ token }} footer={<SubmitButton>Join project</SubmitButton>}>
        <TextField name="email" label="Email" autoComplete="username" value={email} readOnly />
        {hasAccount && !isSignedIn && (
          <TextField
            name="password"
            label="Password"
            type="password"
            autoComplete="current-password"
            required
            hint={`This address has an account. Enter its password${otherWay}.`}
          />
        )}
        {!hasAccount && <NewAccountFields />}
      </ActionForm>
    </EntryCard>
  );
});
