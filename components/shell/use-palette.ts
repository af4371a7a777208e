import { useEffect, useState } from "react";
import type { CommandPalette } from "./command-palette";

/**
 * The palette, while it is open. Its code comes after the page's own, but before it is wanted: whatever was typed
 * between Ctrl-K and its arrival would be lost.
 */
export function usePalette(isOpen: boolean): typeof CommandPalette | undefined {
  const [loaded, setLoaded] = useState<{ CommandPalette: typeof CommandPalette }>();
  // A load that failed is tried again on opening.
  useEffect(() => {
    import("./command-palette").then(setLoaded, () => {});
  }, [isOpen]);
  return isOpen ? loaded?.CommandPalette : undefined;
}
