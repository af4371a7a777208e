import { type FormEvent, type ReactNode, useId } from "react";
import type { Query } from "@/components/shell/href";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/field";
import { FilterChip } from "@/components/ui/filter-chip";

const OFF = { score: undefined, scoreMin: undefined, scoreMax: undefined, grader: undefined };

interface ScoreFilterProps {
  query: Query;
  names: readonly string[];
  onChange(changes: Query): void;
}

export function ScoreFilter({
  query: { score, scoreMin, scoreMax, grader },
  names,
  onChange,
}: ScoreFilterProps): ReactNode {
  const listId = useId();
  const parts = [score, scoreMin && `≥ ${scoreMin}`, scoreMax && `≤ ${scoreMax}`, grader && `by ${grader}`];
  const chosen = score && parts.filter(Boolean).join(" ");

  function apply(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    onChange(Object.fromEntries(new FormData(event.currentTarget)) as Query);
    event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
  }

  return (
    <FilterChip label="Score" chosen={chosen} onClear={() => onChange(OFF)}>
      <form key={chosen} onSubmit={apply} className="grid grid-cols-2 gap-2 p-2">
        <TextField
          name="score"
          label="What is measured"
          required
          list={listId}
          defaultValue={score ?? names[0]}
          className="col-span-2"
        />
        <datalist id={listId}>
          {names.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <TextField name="scoreMin" label="At least" type="number" step="any" defaultValue={scoreMin} />
        <TextField name="scoreMax" label="At most" type="number" step="any" defaultValue={scoreMax} />
        <TextField name="grader" label="Grader" placeholder="Any" defaultValue={grader} className="col-span-2" />
        <Button type="submit" size="sm" className="col-start-2 justify-self-end">
          Apply
        </Button>
      </form>
    </FilterChip>
  );
}
