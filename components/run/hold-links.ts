/**
 * nuqs writes the URL a moment after a change, and Next drops any navigation that is then under way. So a link that is
 * pressed in that moment is followed once the URL is written, and Back returns to what was selected.
 */
export function holdLinksUntil(written: Promise<unknown>): void {
  let pressed: HTMLElement | null = null;
  function hold(event: MouseEvent): void {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    pressed = (event.target as Element).closest('a[href^="/"]');
    if (pressed) event.preventDefault();
  }
  function release(): void {
    window.removeEventListener("click", hold, true);
    pressed?.click();
  }
  window.addEventListener("click", hold, true);
  written.then(release, release);
}
