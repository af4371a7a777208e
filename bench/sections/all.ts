import type { Section } from "@/bench/harness/section";
import { adapters } from "./adapters";
import { checkpoints } from "./checkpoints";
import { commands } from "./commands";
import { disk } from "./disk";
import { findings } from "./findings";
import { importing } from "./import";
import { ingest } from "./ingest";
import { jobs } from "./jobs";
import { memory } from "./memory";
import { origins } from "./origins";
import { runPage } from "./run-page";
import { scale } from "./scale";
import { sdk } from "./sdk";
import { searching } from "./search";
import { stalls } from "./stalls";
import { sweep } from "./sweep";
import { verify } from "./verify";

export const SECTIONS: Section[] = [
  // Recording
  ingest,
  importing,
  disk,
  // The SDK
  sdk,
  checkpoints,
  adapters,
  // Reading
  runPage,
  origins,
  findings,
  searching,
  scale,
  // Governance
  sweep,
  // Evidence
  verify,
  // Operating
  memory,
  jobs,
  commands,
  stalls,
];
