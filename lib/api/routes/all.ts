import type { Route } from "@/lib/api/route";
import { accessRoutes } from "./access";
import { alertRoutes } from "./alerts";
import { caseRoutes } from "./cases";
import { constraintRoutes } from "./constraints";
import { contentRoutes } from "./content";
import { costRoutes } from "./costs";
import { erasureRoutes } from "./erasures";
import { eventRoutes } from "./events";
import { findingRoutes } from "./findings";
import { holdRoutes } from "./holds";
import { integrityRoutes } from "./integrity";
import { intentRoutes } from "./intent";
import { logRoutes } from "./log";
import { originRoutes } from "./origins";
import { policyRoutes } from "./policies";
import { previewRoutes } from "./previews";
import { projectRoutes } from "./project";
import { resumeRoutes } from "./resumes";
import { retentionRoutes } from "./retention";
import { runRoutes } from "./runs";
import { scoreRoutes } from "./scores";
import { searchRoutes } from "./search";
import { traceRoutes } from "./traces";

export const ROUTES: Route[] = [
  // Recording
  ...eventRoutes,
  ...traceRoutes,
  ...resumeRoutes,
  ...constraintRoutes,
  // Reading
  ...runRoutes,
  ...contentRoutes,
  ...previewRoutes,
  ...intentRoutes,
  // Incidents
  ...findingRoutes,
  ...originRoutes,
  ...searchRoutes,
  ...caseRoutes,
  ...alertRoutes,
  // Policies, cost and graders
  ...policyRoutes,
  ...costRoutes,
  ...scoreRoutes,
  // Evidence
  ...integrityRoutes,
  ...logRoutes,
  // Governance
  ...retentionRoutes,
  ...holdRoutes,
  ...erasureRoutes,
  // Administration
  ...projectRoutes,
  ...accessRoutes,
];
