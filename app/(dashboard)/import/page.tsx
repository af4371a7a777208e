import type { Metadata } from "next";
import { orRefusal, projectPage } from "@/app/_server/page";
import { Importer } from "@/components/import/importer";
import { Section } from "@/components/ui/card";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { PageHeader } from "@/components/ui/page-header";
import { authorise } from "@/lib/server/actor";

export const metadata: Metadata = { title: "Import" };

const FORMATS = {
  OpenAI: "Chat messages: bare, in JSON Lines, or inside a container such as tau-bench's",
  Anthropic: "Messages with tool use, and Claude Code's session files",
  AgentDojo: "Result files, one run each",
  OpenTelemetry: "OTLP JSON: one export, or the collector's JSON Lines",
  intentlog: "Events, as POST /api/v1/events takes them",
};

export default projectPage("/import", async ({ actor }) => (
  <>
    <PageHeader title="Import" description="Turn transcripts that you already have into runs that you can audit." />
    {
      await orRefusal(async () => {
        authorise(actor, "runs.import");
        return <Importer key={actor.project} project={actor.project} />;
      })
    }
    <Section
      title="Formats"
      description="Each is recognised by its shape. What a transcript lacks, such as a rule or an outcome, shows as not recorded."
    >
      <DescriptionList>
        {Object.entries(FORMATS).map(([format, shape]) => (
          <Description key={format} term={format}>
            {shape}
          </Description>
        ))}
      </DescriptionList>
    </Section>
  </>
));
