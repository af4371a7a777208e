"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";
import { SelectField, TextField } from "@/components/ui/field";

const KINDS = {
  ref: {
    option: "A run",
    label: "Run id or ref",
    hint: "Its id as the executor sent it, or the ref that ends its address.",
  },
  taskId: { option: "A task", label: "Task id", hint: "Every run of the task, later ones too." },
  subject: {
    option: "A data subject",
    label: "Subject id",
    hint: "Exactly as the executor sent it. Only its keyed hash is kept.",
  },
  digest: {
    option: "A digest",
    label: "Digest",
    hint: "sha256: and 64 digits. These bytes, in every run of the project.",
  },
};

type Kind = keyof typeof KINDS;

export type GivenScope = Partial<Record<Kind, string>>;

export function ScopeFields({ kinds, given }: { kinds: Kind[]; given: GivenScope }): ReactNode {
  const [kind, setKind] = useState(kinds.find((one) => given[one]) ?? "ref");
  const select = useRef<HTMLSelectElement>(null);
  // A choice that was made before the page's script came raised no event.
  useEffect(() => setKind(select.current?.value as Kind), []);
  const { label, hint } = KINDS[kind];
  return (
    <div className="grid grid-cols-[9rem_minmax(0,1fr)] gap-3">
      <SelectField
        ref={select}
        name="kind"
        label="Scope"
        value={kind}
        onChange={({ target }) => setKind(target.value as Kind)}
      >
        {kinds.map((one) => (
          <option key={one} value={one}>
            {KINDS[one].option}
          </option>
        ))}
      </SelectField>
      <TextField
        key={kind}
        name={kind}
        label={label}
        hint={hint}
        defaultValue={given[kind]}
        autoComplete="off"
        required
      />
    </div>
  );
}
