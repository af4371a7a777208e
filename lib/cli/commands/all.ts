import type { Command } from "commander";
import { backupCommand, restoreCommand } from "./backup";
import { costCommand } from "./cost";
import { eraseCommand } from "./erase";
import { erasuresCommand } from "./erasures";
import { exportCommand } from "./export";
import { findingsCommand } from "./findings";
import { importCommand } from "./import";
import { initCommand } from "./init";
import { keysCommand } from "./keys";
import { logCommand } from "./log";
import { mcpProxyCommand } from "./mcp-proxy";
import { policiesCommand } from "./policies";
import { pricesCommand } from "./prices";
import { rebuildCommand } from "./rebuild";
import { resetPasswordCommand } from "./reset-password";
import { retentionCommand } from "./retention";
import { runsCommand } from "./runs";
import { scoresCommand } from "./scores";
import { searchCommand } from "./search";
import { serveCommand } from "./serve";
import { showCommand } from "./show";
import { sweepCommand } from "./sweep";
import { verifyCommand } from "./verify";

/** Each of these files is loaded for every command, so it imports anything heavy inside its action. */
export const COMMANDS: Command[] = [
  // Running
  initCommand,
  serveCommand,
  backupCommand,
  restoreCommand,
  // Recording
  importCommand,
  mcpProxyCommand,
  // Incidents
  runsCommand,
  showCommand,
  searchCommand,
  findingsCommand,
  // Policies, cost and graders
  policiesCommand,
  pricesCommand,
  costCommand,
  scoresCommand,
  // Governance
  retentionCommand,
  sweepCommand,
  eraseCommand,
  erasuresCommand,
  // Evidence
  verifyCommand,
  exportCommand,
  keysCommand,
  logCommand,
  rebuildCommand,
  resetPasswordCommand,
];
