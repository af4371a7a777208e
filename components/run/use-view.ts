import { parseAsStringLiteral, useQueryState } from "nuqs";
import { VIEWS, type ViewChoice } from "@/components/content/content-body";
import { holdLinksUntil } from "./hold-links";

/** Tree, text or bytes, for every viewer in the side panel. It lives in the URL. */
export function useView(): ViewChoice {
  const [view, setView] = useQueryState("view", parseAsStringLiteral(VIEWS));
  return { view, onView: (chosen) => holdLinksUntil(setView(chosen)) };
}
