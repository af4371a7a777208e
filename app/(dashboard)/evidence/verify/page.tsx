import type { Metadata } from "next";
import { projectPage } from "@/app/_server/page";
import { BundleCheck } from "@/components/evidence/bundle-check";
import { projectHref } from "@/components/shell/href";
import { PageHeader } from "@/components/ui/page-header";

export const metadata: Metadata = { title: "Verify a bundle" };

export default projectPage("/evidence/verify", async ({ actor }) => (
  <>
    <PageHeader
      title="Verify a bundle"
      description="It is checked in your browser. If this server is itself in question, run the command “intentlog verify” on another machine."
      trail={[{ label: "Evidence", href: projectHref(actor.project, "/evidence") }]}
    />
    <BundleCheck />
  </>
));
