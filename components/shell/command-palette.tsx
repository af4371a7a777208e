import { Command } from "cmdk";
import { Folder, type LucideIcon, Search, Settings } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { searchHref } from "@/components/search/links";
import { Modal } from "@/components/ui/dialog";
import { KeyHint } from "@/components/ui/key-hint";
import { visibleText } from "@/lib/core/text";
import { useProjects } from "./current-project";
import { projectHref } from "./href";
import { NAVIGATION, SETTINGS_PAGES } from "./navigation";
import { THEMES, type ThemeChoice } from "./theme-toggle";

interface Entry {
  id: string;
  label: string;
  icon: LucideIcon;
  run: () => void;
}

const LOOKUPS = { task: "of task", tool: "that called", agent: "by agent", rule: "under rule" };

function useEntries(typed: string, onTheme: ThemeChoice["onTheme"]): Record<string, Entry[]> {
  const router = useRouter();
  const { projects, current } = useProjects();
  const link = (label: string, icon: LucideIcon, href: string): Entry => ({
    id: `${label} ${href}`,
    label,
    icon,
    run: () => router.push(href),
  });
  const matching = (entries: Entry[]): Entry[] =>
    entries.filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase()));
  const themes = matching(
    THEMES.map(({ theme, label, icon }) => ({ id: theme, label, icon, run: () => onTheme(theme) })),
  );
  if (!current) return { Theme: themes };
  return {
    "Go to": matching(NAVIGATION.map(({ label, icon, path }) => link(label, icon, projectHref(current.id, path)))),
    Settings: matching(
      Object.entries(SETTINGS_PAGES).map(([path, label]) => link(label, Settings, projectHref(current.id, path))),
    ),
    "Switch project": matching(
      projects.filter(({ id }) => id !== current.id).map(({ id, name }) => link(name, Folder, projectHref(id, "/"))),
    ),
    Theme: themes,
    Search: typed ? [link(`Search for “${typed}”`, Search, searchHref(current.id, typed))] : [],
    Find: Object.entries(typed ? LOOKUPS : {}).map(([filter, words]) =>
      link(`Runs ${words} “${typed}”`, Search, projectHref(current.id, "/runs", { [filter]: typed })),
    ),
  };
}

export function CommandPalette({
  onClose,
  onTheme,
}: { onClose: () => void } & Pick<ThemeChoice, "onTheme">): ReactNode {
  const [typed, setTyped] = useState("");
  const groups = Object.entries(useEntries(typed.trim(), onTheme)).filter(([, entries]) => entries.length > 0);
  return (
    <Modal
      onClose={onClose}
      lightDismiss
      aria-label="Command palette"
      className="overlay mx-auto mt-[14dvh] w-140 max-w-[calc(100vw-1.5rem)]"
    >
      <Command label="Command palette" shouldFilter={false} vimBindings={false} loop>
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="text-faint" />
          <Command.Input
            value={typed}
            onValueChange={setTyped}
            placeholder="Go to a page, or search for any text, id or digest"
            className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-faint"
          />
          <KeyHint>Esc</KeyHint>
        </div>
        <Command.List className="max-h-[60dvh] overflow-y-auto p-1.5">
          {groups.map(([heading, entries]) => (
            <Command.Group
              key={heading}
              heading={<span className="block px-2.5 pt-2 pb-1 text-faint text-xs">{heading}</span>}
              value={heading}
            >
              {entries.map(({ id, label, icon: Icon, run }) => (
                <Command.Item
                  key={id}
                  value={id}
                  onSelect={() => {
                    onClose();
                    run();
                  }}
                  className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-accent-soft aria-selected:text-accent"
                >
                  <Icon /> <span className="truncate">{visibleText(label)}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
