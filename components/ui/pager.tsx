import { ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ButtonLink } from "./button";

function PageButton({ href, children }: { href?: string; children: ReactNode }): ReactNode {
  return href ? (
    <ButtonLink size="sm" href={href}>
      {children}
    </ButtonLink>
  ) : (
    <Button size="sm" disabled>
      {children}
    </Button>
  );
}

interface PagerProps {
  /** Absent on the first page. */
  firstHref?: string;
  /** Absent on the last page. */
  nextHref?: string;
  /** What this page holds. */
  children?: ReactNode;
}

/** Keyset paging: a cursor leads onwards, and the browser's Back button leads back. */
export function Pager({ firstHref, nextHref, children }: PagerProps): ReactNode {
  const isPaged = Boolean(firstHref || nextHref);
  if (!isPaged && !children) return null;
  return (
    <nav aria-label="Pages" className="flex items-center gap-2 border-t px-4 py-2">
      <div className="flex-1 text-faint text-xs">{children}</div>
      {isPaged && (
        <>
          <PageButton href={firstHref}>
            <ChevronsLeft /> First
          </PageButton>
          <PageButton href={nextHref}>
            Next <ChevronRight />
          </PageButton>
        </>
      )}
    </nav>
  );
}
