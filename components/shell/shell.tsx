"use client";

import { Menu, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { WaitingLink } from "@/components/approvals/waiting-count";
import { buttonClass } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { DialogButton } from "@/components/ui/dialog-button";
import { KeyHint } from "@/components/ui/key-hint";
import { Logo } from "./logo";
import { applyTheme, type Theme } from "./preferences";
import { ProjectSwitcher } from "./project-switcher";
import { useShortcuts } from "./shortcuts";
import { SideNavigation } from "./side-navigation";
import { usePalette } from "./use-palette";
import { type Account, UserMenu } from "./user-menu";

export function Shell({
  initialTheme,
  children,
  ...account
}: Account & { initialTheme: Theme; children: ReactNode }): ReactNode {
  const [overlay, setOverlay] = useState<"palette" | "drawer">();
  const [theme, setTheme] = useState(initialTheme);
  const CommandPalette = usePalette(overlay === "palette");
  const openPalette = (): void => setOverlay("palette");
  const close = (): void => setOverlay(undefined);
  useShortcuts(openPalette);

  function onTheme(chosen: Theme): void {
    setTheme(chosen);
    applyTheme(chosen);
  }

  const sidebar = (
    <div
      className="flex h-full flex-col gap-3 p-3"
      onClickCapture={({ target }) => (target as Element).closest("a") && setTimeout(close)}
    >
      <div className="px-1.5 py-1.5">
        <Logo />
      </div>
      <ProjectSwitcher />
      <button
        type="button"
        onClick={openPalette}
        className="flex h-8 shrink-0 items-center gap-2.5 rounded-md px-2.5 text-muted hover:bg-hover hover:text-fg"
      >
        <Search /> <span className="flex-1 text-left font-medium">Jump to</span> <KeyHint>Ctrl K</KeyHint>
      </button>
      <div className="-m-1 -mt-3.5 flex-1 overflow-y-auto p-1">
        <SideNavigation />
      </div>
      <UserMenu {...account} theme={theme} onTheme={onTheme} />
    </div>
  );

  return (
    <div className="min-h-dvh lg:pl-56 print:pl-0">
      <a
        href="#main"
        className={buttonClass({ className: "-translate-y-16 fixed top-2 left-2 z-50 focus:translate-y-0" })}
      >
        Skip to content
      </a>
      <aside aria-label="Sidebar" className="fixed inset-y-0 left-0 hidden w-56 border-r lg:block print:hidden">
        {sidebar}
      </aside>
      <header className="flex h-12 items-center justify-between gap-2 border-b px-4 lg:hidden print:hidden">
        <Logo />
        <WaitingLink />
        <DialogButton variant="ghost" size="icon" aria-label="Open navigation" onOpen={() => setOverlay("drawer")}>
          <Menu />
        </DialogButton>
      </header>
      <main id="main" tabIndex={-1} className="mx-auto flex max-w-400 flex-col gap-4 p-4 outline-none lg:px-8 lg:py-6">
        {children}
      </main>
      {overlay === "drawer" && (
        <Modal
          onClose={close}
          lightDismiss
          aria-label="Navigation"
          className="ml-auto h-dvh max-h-none w-64 border-l bg-canvas"
        >
          {sidebar}
        </Modal>
      )}
      {CommandPalette && <CommandPalette onClose={close} onTheme={onTheme} />}
    </div>
  );
}
