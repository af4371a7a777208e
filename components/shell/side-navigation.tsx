import clsx from "clsx";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { WaitingCount } from "@/components/approvals/waiting-count";
import { Link } from "@/components/ui/link";
import { useProjects } from "./current-project";
import { projectHref } from "./href";
import { isCurrent, NAVIGATION } from "./navigation";

export function SideNavigation(): ReactNode {
  const pathname = usePathname();
  const project = useProjects().current?.id;
  if (!project) return null;
  return (
    <nav aria-label="Main" className="flex flex-col gap-0.5">
      {NAVIGATION.map((destination) => {
        const { label, path, icon: Icon } = destination;
        const current = isCurrent(destination, pathname);
        return (
          <Link
            key={path}
            href={projectHref(project, path)}
            aria-current={current ? "page" : undefined}
            className={clsx(
              "flex h-8 items-center gap-2.5 rounded-md px-2.5 font-medium",
              current ? "bg-accent-soft text-accent" : "text-muted hover:bg-hover hover:text-fg",
            )}
          >
            <Icon />
            <span className="flex-1">{label}</span>
            {path === "/approvals" && <WaitingCount />}
          </Link>
        );
      })}
    </nav>
  );
}
