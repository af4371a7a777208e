import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { WAYS, type Way, wayHref } from "./ways";

export function WayPicker({ project, current }: { project: string; current?: Way }): ReactNode {
  return (
    <nav aria-label="Ways to connect" className="grid grid-cols-2 gap-2 md:grid-cols-5">
      {WAYS.map((way) => (
        <Link
          key={way.name}
          href={wayHref(project, way)}
          aria-current={way === current ? "page" : undefined}
          className="rounded-md border px-3 py-2 hover:bg-subtle aria-[current]:border-accent aria-[current]:bg-accent-soft"
        >
          <span className="block font-medium text-accent">{way.label}</span>
          <span className="block text-muted text-xs">{way.suits}</span>
        </Link>
      ))}
    </nav>
  );
}
