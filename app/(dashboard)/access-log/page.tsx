import { SearchX } from "lucide-react";
import type { Metadata } from "next";
import { projectPage } from "@/app/_server/page";
import { AccessTable } from "@/components/access-log/access-table";
import { ExportMenu } from "@/components/exports/export-menu";
import { pagerLinks, projectHref } from "@/components/shell/href";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { SelectField, TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { ACCESS_KINDS } from "@/lib/core/access-log";
import { listAccessLog } from "@/lib/features/access-log/list-access-log";

export const metadata: Metadata = { title: "Access log" };

const PATH = "/access-log";

export default projectPage(PATH, async ({ ctx, actor, query }) => {
  const { items, nextCursor, complete } = await listAccessLog(ctx, actor, { ...query, limit: 100 });
  const clear = <ButtonLink href={projectHref(actor.project, PATH)}>Clear the filters</ButtonLink>;
  return (
    <>
      <PageHeader
        title="Access log"
        actions={<ExportMenu list={PATH} query={query} />}
        description="Who read, exported or changed what, and why. It is the project's audit chain, and is verified with the runs."
      />
      <form action={PATH} key={JSON.stringify(query)} className="flex flex-wrap items-end gap-3">
        <input type="hidden" name="project" value={actor.project} />
        <TextField
          name="q"
          type="search"
          label="Search"
          placeholder="A person, a key, a run's id or a reason"
          defaultValue={query.q}
          className="flex-1 basis-64"
        />
        <SelectField name="kind" label="Kind" defaultValue={query.kind} className="capitalize">
          <option value="">Any</option>
          {ACCESS_KINDS.map((kind) => (
            <option key={kind}>{kind}</option>
          ))}
        </SelectField>
        <TextField name="from" type="date" label="From (UTC)" defaultValue={query.from} />
        <TextField name="to" type="date" label="Before (UTC)" defaultValue={query.to} />
        <Button type="submit">Search</Button>
      </form>
      {!complete && (
        <Notice tone="warn">Time ran out before the older entries were searched. Press Next to go on.</Notice>
      )}
      <Card>
        {items.length > 0 ? (
          <AccessTable project={actor.project} entries={items} />
        ) : (
          <EmptyState icon={SearchX} title={complete ? "No entry matches" : "Nothing so far"} actions={clear} />
        )}
        <Pager {...pagerLinks(PATH, query, nextCursor)}>Newest first</Pager>
      </Card>
    </>
  );
});
