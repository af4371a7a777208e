import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { explainRefusal, PERMISSIONS, type Permission, ROLES } from "@/lib/core/access";
import { runOf } from "../support/events";
import { createProject, expect, test } from "./support/test";

const { encodeReply } = createRequire(import.meta.url)("next/dist/compiled/react-server-dom-turbopack/client.edge");

/** What each server action needs. One that the build has and this table lacks fails the first test. */
const RULES: Record<string, Permission | "session" | "nothing"> = {
  // Each of these checks a password or a one-time link itself.
  signInAction: "nothing",
  signOutAction: "nothing",
  signInByLinkAction: "nothing",
  setUpAction: "nothing",
  acceptInvitationAction: "nothing",
  changePasswordAction: "session",

  decideAction: "resumes.decide",
  settleAction: "effects.settle",
  stateConstraintAction: "constraints.manage",
  withdrawConstraintAction: "constraints.manage",
  correctEffectAction: "runs.import",

  decideFindingAction: "incidents.respond",
  assignFindingAction: "incidents.respond",
  openCaseAction: "incidents.respond",
  updateCaseAction: "incidents.respond",
  addNoteAction: "incidents.respond",
  removeItemAction: "incidents.respond",

  gradeAction: "runs.grade",
  registerPolicyAction: "policies.register",
  setPriceAction: "prices.manage",
  removePriceAction: "prices.manage",
  loadPricesAction: "prices.manage",

  previewPolicyAction: "retention.manage",
  setPolicyAction: "retention.manage",
  placeHoldAction: "data.govern",
  releaseHoldAction: "data.govern",
  holdCaseAction: "data.govern",
  previewErasureAction: "data.govern",
  eraseAction: "data.govern",

  loadSamplesAction: "project.manage",
  createProjectAction: "project.manage",
  gateSettingsAction: "project.manage",
  inviteAction: "project.manage",
  withdrawInvitationAction: "project.manage",
  setRolesAction: "project.manage",
  removeMemberAction: "project.manage",
  createKeyAction: "project.manage",
  revokeKeyAction: "project.manage",
  createTargetAction: "project.manage",
  removeTargetAction: "project.manage",
  testTargetAction: "project.manage",
};

function builtActions() {
  const manifest = JSON.parse(
    readFileSync(new URL("../../.next/server/server-reference-manifest.json", import.meta.url), "utf8"),
  );
  return Object.entries<any>(manifest.node).map(([id, { exportedName, workers }]) => ({
    id,
    name: exportedName as string,
    // The cheapest page that has it: an action that succeeds renders its page again.
    path:
      Object.keys(workers)
        .at(-1)!
        .replace(/^app|\/\([\w-]+\)|\/page$/g, "")
        .replace(/\[\w+\]/g, "x") || "/",
  }));
}

test("every server action has a rule", () => {
  expect(
    builtActions()
      .map(({ name }) => name)
      .sort(),
  ).toEqual(Object.keys(RULES).sort());
});

test("each server action refuses strangers, keys, other projects and every role without its permission", async ({
  server,
  project,
}) => {
  test.slow();
  const run = runOf();
  const [ref] = await project.record([run.started(), run.step(2), run.checkpoint()]);
  const request = (await project.post(`/runs/${ref}/resumes`, '{"schemaVersions":["1"]}')).id;
  const key = { authorization: `Bearer ${project.apiKey}` };
  const findings = await (await fetch(`${server.url}/api/v1/runs/${ref}/findings`, { headers: key })).json();
  const ids = { finding: findings.items[0].id, case: (await project.post("/cases", '{"title":"Case"}')).id };

  /** The input names real things and is otherwise incomplete, so a call that is let in changes nothing. */
  async function call({ id, name, path }, headers: object, inProject: string) {
    const form = new FormData();
    const subject = /Finding/.test(name) ? ids.finding : ids.case;
    const fields = {
      project: inProject,
      ref,
      request,
      id: subject,
      roles: "viewer",
      assignee: "nobody",
      status: "none",
    };
    for (const [field, value] of Object.entries(fields)) form.set(field, value!);
    const init = { method: "POST", headers: { ...headers, "next-action": id }, redirect: "manual" as const };
    return (await fetch(server.url + path, { ...init, body: await encodeReply([null, form]) })).text();
  }
  async function member(id: string, roles: readonly (typeof ROLES)[number][]) {
    const { cookies } = await server.call("addMember", id, roles);
    return { cookie: cookies.map((cookie) => cookie.split(";")[0]).join("; ") };
  }

  const other = await createProject(server, "Other");
  const outsider = await member(other.id, ROLES);
  const members = [];
  for (const role of ROLES) members.push({ role, headers: await member(project.id, [role]) });

  for (const action of builtActions()) {
    const { name } = action;
    const rule = RULES[name]!;
    if (rule === "nothing") continue;
    for (const headers of [{}, key])
      expect(await call(action, headers, project.id), name).toContain("Your session has ended");
    expect(await call(action, outsider, project.id), name).toContain("There is no such project");
    if (rule === "session") continue;
    if (/^(?:decide|grade|settle|assign|update|addNote|removeItem|holdCase)/.test(name)) {
      expect(await call(action, outsider, other.id), name).toContain("There is no such");
    }
    for (const { role, headers } of members) {
      const isRefused = (await call(action, headers, project.id)).includes(explainRefusal(rule));
      expect(isRefused, `${name} for ${role}`).toBe(!(PERMISSIONS[rule].roles as readonly string[]).includes(role));
    }
  }
});
