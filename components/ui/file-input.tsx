"use client";

import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useId, useRef } from "react";
import { type ButtonLook, buttonClass } from "./button";

type FileInputProps = ComponentProps<"input"> & { onFiles: (files: [File, ...File[]]) => void };

/** Hands over what is chosen, also where that was before the page's script came, and is then ready for the same again. */
export function FileInput({ onFiles, ...props }: FileInputProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  function handOver(): void {
    const [first, ...others] = input.current?.files ?? [];
    if (!input.current || !first) return;
    onFiles([first, ...others]);
    input.current.value = "";
  }
  const onMount = useEffectEvent(handOver);
  useEffect(() => onMount(), []);
  return <input {...props} ref={input} type="file" onChange={handOver} />;
}

export function FileButton({
  size,
  children,
  ...input
}: Omit<FileInputProps, "size"> & Pick<ButtonLook, "size">): ReactNode {
  const id = useId();
  const className = "relative cursor-pointer outline-accent outline-offset-1 has-focus-visible:outline-2";
  return (
    <label htmlFor={id} className={buttonClass({ size, className })}>
      {children}
      <FileInput {...input} id={id} className="sr-only" />
    </label>
  );
}
