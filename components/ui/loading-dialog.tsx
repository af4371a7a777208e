"use client";

import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { ActionResult } from "./action-result";
import type { ButtonProps } from "./button";
import { Dialog } from "./dialog";
import { DialogButton } from "./dialog-button";
import { Notice } from "./notice";

interface LoadingDialogProps<Loaded> {
  trigger: Pick<ButtonProps, "children" | "variant" | "size" | "disabledReason">;
  title: string;
  description?: string;
  load: (signal: AbortSignal) => Promise<Loaded>;
  children: (loaded: Loaded, close: () => void) => ReactNode;
}

function Body<Loaded>({
  load,
  children,
  close,
}: Pick<LoadingDialogProps<Loaded>, "load" | "children"> & { close: () => void }): ReactNode {
  const [state, setState] = useState<{ loaded: Loaded } | { error: Error }>();
  const start = useEffectEvent(load);
  useEffect(() => {
    const stop = new AbortController();
    start(stop.signal).then(
      (loaded) => setState({ loaded }),
      (error) => stop.signal.aborted || setState({ error }),
    );
    return () => stop.abort();
  }, []);
  if (state && "loaded" in state) return children(state.loaded, close);
  return state ? (
    <Notice tone="danger" role="alert">
      {state.error.message}
    </Notice>
  ) : (
    <Notice role="status">Looking…</Notice>
  );
}

/** A dialog that first finds out, afresh each time, what its action would apply to. */
export function LoadingDialog<Loaded>({ trigger, title, description, ...body }: LoadingDialogProps<Loaded>): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <DialogButton {...trigger} onOpen={() => setOpen(true)} />
      {open && (
        <Dialog title={title} description={description} onClose={close}>
          <Body {...body} close={close} />
        </Dialog>
      )}
    </>
  );
}

/** For a form whose action calls the API from the browser. */
export const outcomeOf = (work: Promise<void>): Promise<ActionResult> =>
  work.then(
    () => ({ ok: true }),
    ({ message }: Error) => ({ ok: false, message }),
  );
