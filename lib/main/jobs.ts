import { ALERT_JOBS } from "@/lib/features/alerts/alert-jobs";
import { approvalAlertsFollower } from "@/lib/features/alerts/announce-approvals";
import { deleteDoomedObjects, reapOrphans } from "@/lib/features/content/orphans";
import { finishErasures } from "@/lib/features/erasure/advance-erasure";
import { feedFollower } from "@/lib/features/feed/feed-queue";
import { FINDING_JOBS } from "@/lib/features/findings/scan-jobs";
import { findingsFollower } from "@/lib/features/findings/scan-queue";
import { checkNewRecords } from "@/lib/features/integrity/check-job";
import { passOverStore } from "@/lib/features/integrity/pass-job";
import { type Follower, outboxJobs } from "@/lib/features/ledger/outbox";
import { logFollower } from "@/lib/features/log/backlog";
import { logJobs } from "@/lib/features/log/keep-log";
import { dropStaleTracers } from "@/lib/features/origins/tracer";
import { searchFollower } from "@/lib/features/search/index-queue";
import { indexForSearch } from "@/lib/features/search/index-runs";
import { sweepExpired } from "@/lib/features/sweep/sweep";
import { finishRemovals } from "@/lib/features/tombstones/remove-run";
import { eraseLateTraces } from "@/lib/features/traces/erase-late-traces";
import { sealQuietTraces } from "@/lib/features/traces/seal-quiet-traces";
import { countUsage } from "@/lib/features/usage/count-usage";
import { usageFollower } from "@/lib/features/usage/queue";
import type { Job } from "@/lib/server/jobs";
import { tendEmbeddedDatabase } from "@/lib/server/tend-database";
import { dropAbandonedSnapshots } from "./snapshot";

export const FOLLOWERS: Follower[] = [
  logFollower,
  findingsFollower,
  approvalAlertsFollower,
  searchFollower,
  usageFollower,
  feedFollower,
];

export const JOBS: Job[] = [
  ...outboxJobs(FOLLOWERS),
  ...logJobs,
  checkNewRecords,
  passOverStore,
  sealQuietTraces,
  eraseLateTraces,
  finishRemovals,
  finishErasures,
  sweepExpired,
  deleteDoomedObjects,
  reapOrphans,
  dropAbandonedSnapshots,
  tendEmbeddedDatabase,
  ...FINDING_JOBS,
  dropStaleTracers,
  ...ALERT_JOBS,
  indexForSearch,
  countUsage,
];
