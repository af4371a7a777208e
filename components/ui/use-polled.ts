"use client";

import { useEffect, useState } from "react";

const EVERY_MS = 2_000;

/** The latest body that a URL gave. It asks again while the tab is in view, and keeps the last answer through an outage. */
export function usePolled(url: string | undefined): string | undefined {
  const [latest, setLatest] = useState<{ url: string; body: string }>();
  useEffect(() => {
    if (!url) return;
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout>;
    const poll = async (): Promise<void> => {
      try {
        const response = document.hidden ? undefined : await fetch(url, { signal: stop.signal });
        const body = response?.ok ? await response.text() : undefined;
        if (body) setLatest((last) => (last?.url === url && last.body === body ? last : { url, body }));
      } catch {
        // The next poll tries again.
      }
      if (!stop.signal.aborted) timer = setTimeout(poll, EVERY_MS);
    };
    void poll();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [url]);
  return latest?.url === url ? latest?.body : undefined;
}
