import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { LazyBars } from "./lazy-bars";
import { type ChartData, type Figure, figureText } from "./series";
import { Swatch } from "./swatch";

function FigureLink({ figure }: { figure?: Figure }): ReactNode {
  if (!figure?.count) return <span className="text-faint">0</span>;
  return (
    <Link href={figure.href} className="link">
      {figureText(figure)}
    </Link>
  );
}

function ChartTable({ title, periods, series }: ChartData & { title: string }): ReactNode {
  const columns: Column<number>[] = [
    { header: "From", cell: (period) => periods[period]?.label, className: "whitespace-nowrap tabular-nums" },
    ...series.map(
      ({ label, figures }): Column<number> => ({
        header: label,
        align: "right",
        cell: (period) => <FigureLink figure={figures[period]} />,
      }),
    ),
  ];
  const active = [...periods.keys()].filter((period) => series.some(({ figures }) => figures[period]?.count));
  return (
    <details className="group border-t">
      <summary className="-outline-offset-2 flex items-center gap-1 px-4 py-2 text-faint text-xs hover:text-fg">
        <ChevronRight className="size-3 group-open:rotate-90" /> Show as a table
      </summary>
      <Table label={title} columns={columns} rows={active.reverse()} rowKey={(period) => period} />
    </details>
  );
}

interface ChartProps {
  title: string;
  description: string;
  /** Said in place of a chart that would have no bars. */
  empty: string;
  data: ChartData;
  className?: string;
}

export function Chart({ title, description, empty, data, className }: ChartProps): ReactNode {
  return (
    <Section title={title} description={description} className={className} flush>
      {data.series.length === 0 ? (
        <p className="grid h-72 place-items-center px-8 text-center text-faint">{empty}</p>
      ) : (
        <>
          <ul className="flex flex-wrap gap-x-1 px-2.5 pt-2.5 text-xs">
            {data.series.map(({ label, colour, total }) => (
              <li key={label}>
                <Link
                  href={total.href}
                  className="flex h-6 items-center gap-1.5 rounded px-1.5 text-muted hover:bg-hover"
                >
                  <Swatch colour={colour} /> {label}{" "}
                  <span className="font-medium text-fg tabular-nums">{figureText(total)}</span>
                </Link>
              </li>
            ))}
          </ul>
          <div className="h-56 px-3 py-2 [&_svg_*]:outline-none">
            <LazyBars {...data} />
          </div>
          <ChartTable title={title} {...data} />
        </>
      )}
    </Section>
  );
}
