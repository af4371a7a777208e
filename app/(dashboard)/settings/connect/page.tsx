import type { Metadata } from "next";
import { settingsPage } from "@/app/(dashboard)/settings/settings-page";
import { WayPicker } from "@/components/connect/way-picker";
import { WAYS } from "@/components/connect/ways";
import { projectHref } from "@/components/shell/href";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { can } from "@/lib/server/actor";

export const metadata: Metadata = { title: "Connect an agent" };

export default settingsPage("/settings/connect", async ({ ctx, actor, query }) => {
  const { project } = actor;
  const way = WAYS.find(({ name }) => name === query.via) ?? WAYS[0];
  return (
    <Section
      title="Connect an agent"
      description="Each way needs an API key with the ingest scope, which an admin can create."
      actions={
        can(actor, "project.manage") && (
          <ButtonLink href={projectHref(project, "/settings/keys")}>Create an API key</ButtonLink>
        )
      }
    >
      <div className="flex flex-col gap-4">
        <WayPicker project={project} current={way} />
        <p className="max-w-3xl text-muted">
          {way.text} The manual has the rest, in <code className="font-mono text-xs">{way.manual}</code>.
        </p>
        {Object.entries(way.snippets(ctx.baseUrl)).map(([caption, code]) => (
          <div key={caption}>
            <h3 className="mb-1 font-medium">{caption}</h3>
            <CodeBlock label={caption} code={code} />
          </div>
        ))}
      </div>
    </Section>
  );
});
