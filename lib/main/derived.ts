import { derivedAlerts } from "@/lib/features/alerts/enqueue";
import { derivedFeed } from "@/lib/features/feed/feed-queue";
import { derivedFindings } from "@/lib/features/findings/derived";
import { derivedScores } from "@/lib/features/scores/derived";
import { derivedSearch } from "@/lib/features/search/index-queue";
import { derivedUsage } from "@/lib/features/usage/queue";
import type { Derived } from "@/lib/server/derived";

export const DERIVED: Derived[] = [
  derivedFindings,
  derivedAlerts,
  derivedSearch,
  derivedUsage,
  derivedFeed,
  derivedScores,
];
