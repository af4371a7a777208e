import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { FileInput } from "@/components/ui/file-input";
import { HostileText } from "@/components/ui/hostile-text";

interface Props {
  label: string;
  hint: string;
  icon: LucideIcon;
  /** The name of what has been chosen. */
  chosen: string | undefined;
  onFile: (file: File) => void;
}

/** The input covers the box unseen, so that the browser handles both a click and a drop. */
export function FileDrop({ label, hint, icon: Icon, chosen, onFile }: Props): ReactNode {
  return (
    <div className="relative flex min-h-32 flex-col items-center justify-center gap-1 rounded-lg border border-line-strong border-dashed p-4 text-center outline-accent hover:bg-hover has-focus-visible:outline-2">
      <Icon className="size-5 text-faint" />
      <span className="font-medium">{label}</span>
      {chosen ? <HostileText text={chosen} mono /> : <span className="text-faint text-xs">{hint}</span>}
      <FileInput
        aria-label={label}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onFiles={([file]) => onFile(file)}
      />
    </div>
  );
}
