import { Tags } from "lucide-react";
import type { Metadata } from "next";
import { projectPage } from "@/app/_server/page";
import { whyNot } from "@/app/_server/visit";
import { loadPricesAction } from "@/app/(dashboard)/cost/actions";
import { pagerLinks, projectHref } from "@/components/shell/href";
import { ActionForm, SubmitButton } from "@/components/ui/action-form";
import { Card, Section } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { HostileText } from "@/components/ui/hostile-text";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { type Column, Table } from "@/components/ui/table";
import { formatAmount } from "@/lib/core/cost/decimal";
import { keyOfPrice, type Price } from "@/lib/core/cost/prices";
import { pageOf } from "@/lib/core/paging";
import { listPrices } from "@/lib/features/prices/list-prices";
import { type Offer, RemovePrice, SetPrice } from "./dialogs";

export const metadata: Metadata = { title: "Price table" };

const ROWS_A_PAGE = 100;

const columnsOf = (offer: Offer): Column<Price>[] => [
  { header: "Tool", className: "w-full min-w-40", cell: ({ tool }) => <HostileText text={tool} mono /> },
  { header: "Since", className: "whitespace-nowrap tabular-nums", cell: ({ since }) => since },
  { header: "Currency", cell: ({ currency }) => currency },
  { header: "Per call", align: "right", cell: ({ perCall }) => formatAmount(perCall) },
  { header: "Per byte", align: "right", cell: ({ perByte }) => formatAmount(perByte) },
  {
    header: "Actions",
    hideHeader: true,
    className: "whitespace-nowrap",
    cell: (price) => (
      <>
        <SetPrice {...offer} given={price} />
        <RemovePrice {...offer} price={price} />
      </>
    ),
  },
];

export default projectPage("/cost/prices", async ({ ctx, actor, query }) => {
  const { project } = actor;
  const offset = Number(query.cursor) || 0;
  const { items, nextCursor } = pageOf((await listPrices(ctx, actor)).slice(offset), ROWS_A_PAGE, () => [
    offset + ROWS_A_PAGE,
  ]);
  const offer = { project, disabledReason: whyNot(actor, "prices.manage") };
  return (
    <>
      <PageHeader
        title="Price table"
        trail={[{ label: "Cost", href: projectHref(project, "/cost") }]}
        description="For calls that report no cost of their own. Each change goes into the audit chain."
        actions={<SetPrice {...offer} given={{ since: ctx.now().toISOString().slice(0, 10) }} />}
      />
      <Card>
        {items.length > 0 ? (
          <Table label="Prices" columns={columnsOf(offer)} rows={items} rowKey={keyOfPrice} />
        ) : (
          <EmptyState icon={Tags} title="No prices yet">
            Until a tool has one, its calls show as unpriced.
          </EmptyState>
        )}
        {(offset > 0 || nextCursor) && <Pager {...pagerLinks("/cost/prices", query, nextCursor)} />}
      </Card>
      <Section
        title="Load a file"
        description="CSV with the columns tool, since, currency, per_call and per_byte. Prices that it leaves out stay as they are."
      >
        <ActionForm action={loadPricesAction} values={{ project }}>
          <div className="flex flex-wrap items-center gap-3">
            <input
              type="file"
              name="file"
              aria-label="Price file"
              accept=".csv,.tsv,.txt"
              required
              className="min-w-0 text-muted file:mr-3 file:h-8 file:rounded-md file:border file:border-line-strong file:px-3 file:font-medium file:text-fg"
            />
            <SubmitButton variant="secondary" disabledReason={offer.disabledReason}>
              Load prices
            </SubmitButton>
          </div>
        </ActionForm>
      </Section>
    </>
  );
});
