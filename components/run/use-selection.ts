import { useQuery, useQueryClient } from "@tanstack/react-query";
import { parseAsInteger, useQueryStates } from "nuqs";
import { use } from "react";
import { fetchRunJson } from "@/components/content/run-api";
import { LIMITS } from "@/lib/core/limits";
import type { Page, StepView } from "@/lib/core/run/views";
import type { PlacedEntry } from "@/lib/core/timeline/entry";
import { holdLinksUntil } from "./hold-links";
import { useRun } from "./run-context";
import { RenderedWindows } from "./use-entries";

export interface Selection {
  /** The step that the URL asks for. */
  step: number | null;
  /** The selected row: null for none, and undefined while a step's row is being looked up. */
  entry: number | null | undefined;
  error: Error | null;
  select: (entry: PlacedEntry | number | null) => void;
  selectStep: (step: number) => void;
}

/** What is selected on the timeline. It lives in the URL, as `step` for a step and `entry` for any other row. */
export function useSelection(): Selection {
  const { run } = useRun();
  const client = useQueryClient();
  const { windows } = use(RenderedWindows);
  const [{ step, entry }, setQuery] = useQueryStates({
    step: parseAsInteger,
    entry: parseAsInteger,
  });
  const isStep = step !== null && step >= 1 && step <= LIMITS.stepNumber;
  const ofStep = useQuery({
    queryKey: ["entry-of-step", step],
    enabled: isStep,
    initialData: () =>
      Object.values(windows)
        .flat()
        .find((row) => row.kind === "step" && row.step.step === step)?.entry,
    // A step that is absent leads to the next one, or to the last row.
    queryFn: async () =>
      (await fetchRunJson<Page<StepView>>(run.ref, `/steps?from=${step}&limit=1`)).items[0]?.entry ?? run.entries - 1,
  });
  const selectStep = (chosen: number): void => holdLinksUntil(setQuery({ step: chosen, entry: null }));
  return {
    step: isStep ? step : null,
    entry: isStep ? ofStep.data : entry === null ? null : Math.max(0, Math.min(entry, run.entries - 1)),
    error: ofStep.error,
    selectStep,
    select(chosen) {
      if (typeof chosen === "object" && chosen?.kind === "step") {
        client.setQueryData(["entry-of-step", chosen.step.step], chosen.entry);
        selectStep(chosen.step.step);
      } else {
        holdLinksUntil(setQuery({ step: null, entry: typeof chosen === "number" ? chosen : (chosen?.entry ?? null) }));
      }
    },
  };
}
