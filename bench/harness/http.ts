/** Resolves when every body has been acknowledged. */
export async function postAll(
  url: string,
  headers: Record<string, string>,
  bodies: Iterable<Buffer>,
  atOnce = 2,
): Promise<void> {
  const waiting = bodies[Symbol.iterator]() as IterableIterator<Buffer<ArrayBuffer>>;
  const sendRest = async (): Promise<void> => {
    for (const body of waiting) await fetchText(url, { method: "POST", headers, body });
  };
  await Promise.all(Array.from({ length: atOnce }, sendRest));
}

export async function fetchText(url: string, request?: RequestInit): Promise<string> {
  const response = await fetch(url, request);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text.slice(0, 500)}`);
  return text;
}
