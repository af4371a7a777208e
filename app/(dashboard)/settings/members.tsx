import { UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { Grants, RolesField } from "@/components/access/grants";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { TextField } from "@/components/ui/field";
import { HostileText } from "@/components/ui/hostile-text";
import { type Column, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { MemberView } from "@/lib/features/access/list-access";
import { inviteAction, removeMemberAction, setRolesAction } from "./actions";

interface Managing {
  project: string;
  disabledReason: string | undefined;
}

function MemberActions({ project, disabledReason, member }: Managing & { member: MemberView }): ReactNode {
  const values = { project, userId: member.id };
  return (
    <div className="flex justify-end gap-1">
      <ConfirmDialog
        trigger={{ children: "Change roles", size: "sm", disabledReason }}
        title={`Roles of ${member.email}`}
        description="A change takes effect with their next request."
        verb="Save roles"
        action={setRolesAction}
        values={values}
      >
        <RolesField current={member.roles} />
      </ConfirmDialog>
      <ConfirmDialog
        trigger={{ children: "Remove", size: "sm", variant: "ghost", disabledReason }}
        title={`Remove ${member.email}?`}
        description="They lose access to this project at once. What they did stays in the access log."
        verb="Remove member"
        danger
        action={removeMemberAction}
        values={values}
      />
    </div>
  );
}

export function Members({ members, you, ...managing }: Managing & { members: MemberView[]; you: string }): ReactNode {
  const columns: Column<MemberView>[] = [
    {
      header: "Member",
      className: "min-w-48",
      cell: ({ id, name, email }) => (
        <>
          <HostileText text={name} className="font-medium" /> {id === you && <Badge tone="accent">you</Badge>}
          <span className="block text-faint text-xs">{email}</span>
        </>
      ),
    },
    { header: "Roles", cell: ({ roles }) => <Grants names={roles} /> },
    {
      header: "Joined",
      className: "max-md:hidden",
      cell: ({ createdAt }) => <Time value={createdAt} precision="minute" />,
    },
    { header: "Actions", hideHeader: true, cell: (member) => <MemberActions member={member} {...managing} /> },
  ];
  const invite = (
    <ConfirmDialog
      trigger={{
        children: (
          <>
            <UserPlus /> Invite
          </>
        ),
        variant: "primary",
        disabledReason: managing.disabledReason,
      }}
      title="Invite someone"
      verb="Create invitation link"
      action={inviteAction}
      values={{ project: managing.project }}
    >
      <TextField name="email" label="Email" type="email" autoComplete="off" required />
      <RolesField current={["viewer"]} />
    </ConfirmDialog>
  );
  return (
    <Section
      title="Members"
      description="Roles apply to this project only. Nobody can join without an invitation."
      actions={invite}
      flush
    >
      <Table label="Members" columns={columns} rows={members} rowKey={({ id }) => id} />
    </Section>
  );
}
