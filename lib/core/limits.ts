const MIB = 1024 * 1024;

export const LIMITS = {
  /** A request body, after decompression. */
  requestBytes: 64 * MIB,
  /** All the bodies that one server holds in memory at once. */
  heldRequestBytes: 192 * MIB,
  eventsPerRequest: 10_000,
  /** In one OTLP request. */
  spansPerRequest: 50_000,
  protobufFields: 4_000_000,
  /** Larger content keeps its digest and size, and is marked as not stored. */
  contentBytes: 16 * MIB,
  jsonDepth: 256,
  /** In one JSON text. Parsed, a value takes twenty times the memory of its shortest spelling. */
  jsonValues: 8_000_000,
  /** Ids, names, rules, versions and label values, in UTF-16 units. */
  nameLength: 512,
  labels: 64,
  /** Entries in each list of a checkpoint, and subjects of a run. */
  listItems: 1_000,
  stepNumber: 1_000_000_000,
  /** Separate stretches of missing step numbers in one run. */
  gaps: 1_000,
  restarts: 200,
  /** Records about one step, and about one key that has no result yet. */
  recordsPerEffect: 200,
  pageSize: 1_000,
  /** What is typed into the search box, in UTF-16 units. */
  searchLength: 1_000,
  /** Runs, steps, findings and notes in one case. */
  caseItems: 2_000,
  /** A policy's text, or a price table as a file. */
  catalogFileBytes: MIB,
  policyRules: 2_000,
  /** In one project's table. */
  prices: 5_000,
  scoresPerRun: 1_000,
  /** One imported file. */
  importBytes: 8 * 1024 * MIB,
  /** One line, or one element of an array, in an imported file. */
  importItemBytes: 256 * MIB,
  bundleRuns: 10_000,
  /** One file inside a bundle. */
  bundleFileBytes: 128 * MIB,
} as const;

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}
