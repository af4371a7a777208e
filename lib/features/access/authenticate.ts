import { eq, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { digestBytes } from "@/db/columns";
import { members } from "@/db/schema/access";
import { projects } from "@/db/schema/projects";
import { type Permission, permissionsOfRoles, permissionsOfScopes, type Scope } from "@/lib/core/access";
import type { Digest } from "@/lib/core/crypto";
import { IntentlogError } from "@/lib/core/errors";
import { type Actor, LOCAL_PERMISSIONS } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";
import { newSecret, secretDigest } from "@/lib/server/crypto";
import { signInOf } from "@/lib/server/sign-in";
import { unknownKey } from "./keys-stand";

/** Which project the caller means, by id or name. One that is `required` must be theirs; a `preferred` one may not be. */
export interface ProjectChoice {
  required?: string;
  preferred?: string;
}

interface Membership {
  id: string;
  name: string;
  permissions: readonly Permission[];
}

/** Made afresh by each process, and shared only through the data directory. */
export const operatorTokenOf = (ctx: Context): string => ctx.shared("operator-token", () => `ilo_${newSecret()}`);

export const bearerOf = (authorization: string | null | undefined): string | undefined =>
  /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];

function actorOf(who: Pick<Actor, "kind" | "id" | "name">, memberships: Membership[], choice: ProjectChoice): Actor {
  const named = (wanted?: string): Membership | undefined =>
    memberships.find(({ id }) => id === wanted) ?? memberships.find(({ name }) => name === wanted);
  const current = choice.required ? named(choice.required) : (named(choice.preferred) ?? memberships[0]);
  if (choice.required && !current)
    throw new IntentlogError("not_found", "There is no such project, or it is not yours.");
  return {
    ...who,
    project: current?.id ?? "",
    grants: new Map(memberships.map(({ id, permissions }) => [id, permissions])),
  };
}

interface Key {
  id: string;
  name: string;
  project: string;
  title: string;
  scopes: Scope[];
}

const RECENT_KEYS = { max: 1_000, ttl: 1_000 };

async function findKey(ctx: Context, digest: Digest, mayRemember: boolean): Promise<Key> {
  const recent = ctx.shared("recent-keys", () => new LRUCache<Digest, Key>(RECENT_KEYS));
  const remembered = mayRemember && recent.get(digest);
  if (remembered) return remembered;
  const [key] = await ctx.db.rows<Key>(
    sql`select k.id, k.name, k.project, p.name as title, k.scopes from api_keys k join projects p on p.id = k.project
      where k.secret_digest = ${digestBytes(digest)} and k.revoked_at is null`,
    { prepared: true },
  );
  if (!key) throw unknownKey();
  recent.set(digest, key);
  return key;
}

function keyActor(key: Key, choice: ProjectChoice): Actor {
  const membership = { id: key.project, name: key.title, permissions: permissionsOfScopes(key.scopes) };
  return actorOf({ kind: "key", id: key.id, name: key.name }, [membership], choice);
}

const PROJECT_ORDER = [projects.isSample, projects.createdAt];

export async function operatorActor(ctx: Context, choice: ProjectChoice): Promise<Actor> {
  const all = await ctx.db.orm
    .select()
    .from(projects)
    .orderBy(...PROJECT_ORDER);
  const memberships = all.map(({ id, name }) => ({ id, name, permissions: LOCAL_PERMISSIONS }));
  return actorOf({ kind: "operator", id: "local", name: "Local operator" }, memberships, choice);
}

export async function userActor(
  ctx: Context,
  { id, name }: { id: string; name: string },
  choice: ProjectChoice,
): Promise<Actor> {
  const rows = await ctx.db.orm
    .select({ id: projects.id, name: projects.name, roles: members.roles })
    .from(members)
    .innerJoin(projects, eq(projects.id, members.project))
    .where(eq(members.userId, id))
    .orderBy(...PROJECT_ORDER);
  const memberships = rows.map(({ roles, ...project }) => ({ ...project, permissions: permissionsOfRoles(roles) }));
  return actorOf({ kind: "user", id, name }, memberships, choice);
}

/** The signed-in person, if the headers carry a live session. Pages use this alone: a key opens no page. */
export async function signedInActor(ctx: Context, headers: Headers, choice: ProjectChoice = {}): Promise<Actor | null> {
  const session = headers.has("cookie") ? await (await signInOf(ctx)).api.getSession({ headers }) : null;
  return session && userActor(ctx, session.user, choice);
}

/**
 * Removing a member or revoking a key takes effect with the next request. So a key is taken from memory only for a
 * request that `checksKeyAgain` in its own commit.
 */
export async function authenticate(
  ctx: Context,
  headers: Headers,
  choice: ProjectChoice = {},
  checksKeyAgain = false,
): Promise<Actor> {
  const secret = bearerOf(headers.get("authorization"));
  if (secret?.startsWith("ilo_") && secretDigest(secret) === secretDigest(operatorTokenOf(ctx))) {
    return operatorActor(ctx, choice);
  }
  if (secret) return keyActor(await findKey(ctx, secretDigest(secret), checksKeyAgain), choice);
  const actor = await signedInActor(ctx, headers, choice);
  if (!actor) throw new IntentlogError("unauthenticated", "Sign in, or send an API key as Authorization: Bearer KEY.");
  return actor;
}
