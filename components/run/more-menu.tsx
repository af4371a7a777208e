import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { projectHref } from "@/components/shell/href";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { MENU_ITEM, Menu } from "@/components/ui/menu";

interface MoreMenuProps {
  project: string;
  runRef: string;
  hasEffects: boolean;
  mayGovern: boolean;
}

/** The ways from a run to its effects, and to a hold or an erasure with its ref filled in. */
export function MoreMenu({ project, runRef: ref, hasEffects, mayGovern }: MoreMenuProps): ReactNode {
  const links = Object.entries({
    ...(hasEffects && { Effects: `/effects/${ref}` }),
    ...(mayGovern && {
      "Legal holds": projectHref(project, "/governance/holds", { ref }),
      "Erase…": projectHref(project, "/governance/erasures", { ref }),
    }),
  });
  if (links.length === 0) return null;
  return (
    <Menu
      trigger={
        <>
          More <ChevronDown />
        </>
      }
      triggerClassName={buttonClass({ size: "sm", variant: "ghost" })}
      className="w-40"
    >
      {links.map(([label, href]) => (
        <Link key={label} href={href} className={MENU_ITEM}>
          {label}
        </Link>
      ))}
    </Menu>
  );
}
