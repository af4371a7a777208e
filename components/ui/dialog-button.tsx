"use client";

import { type ReactNode, useEffectEvent, useId, useLayoutEffect, useRef } from "react";
import { Button, type ButtonProps } from "./button";
import { useHydrated } from "./use-hydrated";

/** Opens a dialog. A press that comes before the page's script shows a note, which needs none, and is then made good. */
export function DialogButton({ onOpen, ...props }: ButtonProps & { onOpen: () => void }): ReactNode {
  const noteId = useId();
  const note = useRef<HTMLSpanElement>(null);
  const isHydrated = useHydrated();
  const open = useEffectEvent(onOpen);
  useLayoutEffect(() => {
    if (note.current?.matches(":popover-open")) open();
  }, []);
  const early = isHydrated ? {} : ({ popoverTarget: noteId, popoverTargetAction: "show" } as const);
  return (
    <>
      <Button {...props} {...early} aria-haspopup="dialog" onClick={onOpen} />
      {!isHydrated && (
        <span ref={note} id={noteId} popover="auto" className="anchored overlay px-3 py-2 text-xs">
          Loading…
        </span>
      )}
    </>
  );
}
