export const ROLES = ["viewer", "responder", "approver", "governance", "admin"] as const;
export const SCOPES = ["ingest", "read", "content", "respond", "govern", "grade", "configure"] as const;

export type Role = (typeof ROLES)[number];
export type Scope = (typeof SCOPES)[number];

interface Rule {
  /** Completes "You may not ...". */
  action: string;
  roles: readonly Role[];
  scopes: readonly Scope[];
}

/** Who may do what. The check and the sentence that explains a refusal both come from here. */
export const PERMISSIONS = {
  "runs.read": {
    action: "see runs",
    roles: ROLES,
    scopes: ["read", "content", "respond", "govern", "grade", "configure"],
  },
  "content.read": { action: "read content", roles: ["responder", "governance"], scopes: ["content"] },
  "events.write": { action: "record events", roles: [], scopes: ["ingest"] },
  "runs.import": { action: "import runs", roles: ["responder", "admin"], scopes: ["ingest"] },
  "incidents.respond": { action: "act on an incident", roles: ["responder"], scopes: ["respond"] },
  "resumes.read": { action: "see resume requests", roles: ROLES, scopes: SCOPES },
  "effects.settle": { action: "settle an effect in doubt", roles: ["approver", "responder"], scopes: ["respond"] },
  "constraints.manage": {
    action: "change a constraint at its source",
    roles: ["responder", "governance", "admin"],
    scopes: ["respond", "govern"],
  },
  "resumes.decide": { action: "decide whether a run may go on", roles: ["approver"], scopes: [] },
  "retention.manage": { action: "change retention", roles: ["governance"], scopes: [] },
  "data.govern": { action: "hold, erase or sweep data", roles: ["governance"], scopes: ["govern"] },
  "audit.read": { action: "read the access log", roles: ["governance", "admin"], scopes: ["govern"] },
  "runs.grade": { action: "score a run", roles: ["responder", "approver", "governance"], scopes: ["grade"] },
  "policies.register": { action: "register a policy version", roles: ["governance", "admin"], scopes: ["configure"] },
  "prices.manage": { action: "change prices", roles: ["admin"], scopes: ["configure"] },
  "members.read": { action: "see the members", roles: ROLES, scopes: [] },
  "project.manage": { action: "manage the project", roles: ["admin"], scopes: [] },
} as const satisfies Record<string, Rule>;

export type Permission = keyof typeof PERMISSIONS;

export const ALL_PERMISSIONS = Object.keys(PERMISSIONS) as Permission[];

export const ROLE_SUMMARIES: Record<Role, string> = {
  viewer: "Sees runs, steps and rules, but no content",
  responder: "Reads content, imports runs and handles incidents",
  approver: "Decides whether an interrupted run may go on",
  governance: "Owns retention, holds and erasure, and reads content and the access log",
  admin: "Manages members, API keys and settings",
};

export const SCOPE_SUMMARIES: Record<Scope, string> = {
  ingest: "Records and imports runs",
  read: "Reads runs and steps, but no content",
  content: "Reads content; every read is audited",
  respond: "Acts on incidents",
  govern: "Places holds, erases, sweeps and reads the access log",
  grade: "Reads runs and scores them",
  configure: "Registers policy versions and changes prices",
};

function granted(matches: (rule: Rule) => boolean): Permission[] {
  return ALL_PERMISSIONS.filter((permission) => matches(PERMISSIONS[permission]));
}

export const permissionsOfRoles = (roles: readonly Role[]): Permission[] =>
  granted((rule) => rule.roles.some((role) => roles.includes(role)));

export const permissionsOfScopes = (scopes: readonly Scope[]): Permission[] =>
  granted((rule) => rule.scopes.some((scope) => scopes.includes(scope)));

/** Why a person or a key lacks a permission, in a sentence. */
export function explainRefusal(permission: Permission, holder: "person" | "key" = "person"): string {
  const { action, roles, scopes }: Rule = PERMISSIONS[permission];
  if (holder === "key") {
    return scopes.length > 0
      ? `To ${action}, an API key needs the ${scopes.join(" or ")} scope.`
      : `Only a signed-in person may ${action}.`;
  }
  return roles.length > 0 ? `To ${action}, you need the ${roles.join(" or ")} role.` : `Only an API key may ${action}.`;
}

/** Remembers which project a person last worked in. It grants nothing. */
export const PROJECT_COOKIE = "intentlog.project";
