import { FlaskConical, type LucideIcon, Plug, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { firstEvents } from "@/components/connect/snippets";
import { WayPicker } from "@/components/connect/way-picker";
import { projectHref } from "@/components/shell/href";
import { ActionForm, SubmitButton } from "@/components/ui/action-form";
import type { FormAction } from "@/components/ui/action-result";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";

interface WayProps {
  icon: LucideIcon;
  title: string;
  text: string;
  action: ReactNode;
  children?: ReactNode;
}

function Way({ icon: Icon, title, text, action, children }: WayProps): ReactNode {
  return (
    <div className="flex gap-4 p-5">
      <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent max-sm:hidden">
        <Icon />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-4">
        <div className="flex flex-wrap items-center gap-x-8 gap-y-3">
          <div className="flex-1 basis-64">
            <h2 className="font-semibold text-base">{title}</h2>
            <p className="text-muted">{text}</p>
          </div>
          {action}
        </div>
        {children}
      </div>
    </div>
  );
}

interface FirstUseProps {
  project: string;
  baseUrl: string;
  loadSamples: FormAction;
  whyNoSamples: string | undefined;
}

export function FirstUse({ project, baseUrl, loadSamples, whyNoSamples }: FirstUseProps): ReactNode {
  return (
    <Card className="divide-y">
      <Way
        icon={FlaskConical}
        title="Look at sample runs"
        text="A dropped constraint, an amended goal, a denial, a gap and a run that never ended. They go into a project of their own."
        action={
          <ActionForm action={loadSamples} values={{ project }}>
            <SubmitButton disabledReason={whyNoSamples}>Load the samples</SubmitButton>
          </ActionForm>
        }
      />
      <Way
        icon={Upload}
        title="Import transcripts that you already have"
        text="OpenAI and Anthropic messages, Claude Code sessions, AgentDojo results, OpenTelemetry traces and intentlog events."
        action={<ButtonLink href={projectHref(project, "/import")}>Import files</ButtonLink>}
      />
      <Way
        icon={Plug}
        title="Connect an agent"
        text="Choose a way, or try it first: with a key in INTENTLOG_API_KEY, the command below records a whole run."
        action={<ButtonLink href={projectHref(project, "/settings/keys")}>Create an API key</ButtonLink>}
      >
        <WayPicker project={project} />
        <CodeBlock label="curl command" code={firstEvents(baseUrl)} />
      </Way>
    </Card>
  );
}
