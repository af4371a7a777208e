import {
  BookLock,
  Coins,
  Flag,
  FolderOpen,
  LayoutDashboard,
  ListTree,
  type LucideIcon,
  Scale,
  ScrollText,
  Search,
  Settings,
  ShieldCheck,
  Upload,
  UserCheck,
} from "lucide-react";

export interface Destination {
  label: string;
  path: string;
  icon: LucideIcon;
  /** Other paths under which this entry counts as the current one. */
  alsoAt?: string[];
}

/** The side navigation and the command palette are both made from this list. */
export const NAVIGATION: Destination[] = [
  { label: "Overview", path: "/", icon: LayoutDashboard },
  { label: "Runs", path: "/runs", icon: ListTree, alsoAt: ["/tasks", "/pivots"] },
  { label: "Findings", path: "/findings", icon: Flag },
  { label: "Search", path: "/search", icon: Search },
  { label: "Cases", path: "/cases", icon: FolderOpen },
  { label: "Approvals", path: "/approvals", icon: UserCheck, alsoAt: ["/effects"] },
  { label: "Policies", path: "/policies", icon: BookLock },
  { label: "Cost", path: "/cost", icon: Coins },
  { label: "Governance", path: "/governance", icon: Scale },
  { label: "Evidence", path: "/evidence", icon: ShieldCheck },
  { label: "Access log", path: "/access-log", icon: ScrollText },
  { label: "Import", path: "/import", icon: Upload },
  { label: "Settings", path: "/settings", icon: Settings },
];

export const SETTINGS_PAGES = {
  "/settings": "Members",
  "/settings/keys": "API keys",
  "/settings/connect": "Connect an agent",
  "/settings/alerts": "Alerts",
  "/settings/tools": "Tools",
  "/settings/projects": "Projects",
};

export function isCurrent({ path, alsoAt = [] }: Destination, pathname: string): boolean {
  return [path, ...alsoAt].some((start) => pathname === start || pathname.startsWith(`${start}/`));
}
