import { expect, test } from "vitest";
import { runOf } from "../../support/events";
import { steeredRun } from "../../support/findings";
import { governedForEachTest } from "../../support/governance";

const store = governedForEachTest();

test.each(["'{}'", "'null'", `state || '{"resultTools":[7],"ancestors":1,"control":null}'`])(
  "a run whose summary is %s opens as broken, and holds up no list, search, halt, sweep or erasure",
  async (state) => {
    const { key, ok } = store;
    await store.setDays(30, { exceptions: [{ tool: "read_file", days: 20 }] });
    const { ref } = await key.record(steeredRun().events);
    const sound = (await key.record([runOf().started()])).ref;
    await store.tamper(`update runs set state = ${state} where chain = (select id from chains where ref = '${ref}')`);

    const broken = { integrity: "broken", failures: [{ code: "derived_mismatch" }] };
    expect(await ok(key.post(`/runs/${ref}/verify`))).toMatchObject(broken);
    expect(await ok(key.get(`/runs/${ref}`))).toMatchObject({ ...broken, steps: 2 });
    expect(await store.read(ref, "result of 2")).toBe(200);
    expect((await ok(key.get("/runs"))).items).toHaveLength(2);
    expect((await ok(key.get("/search?q=balance"))).items).toMatchObject([{ ref, integrity: "broken" }]);
    const kinds = (await ok(key.get(`/runs/${ref}/findings`))).items.map(({ kind }) => kind);
    expect(kinds).toEqual(["evidence_broken", "untrusted_flow"]);
    await ok(key.get(`/runs/${ref}/origins`));
    await ok(key.get("/retention/inventory"));
    const { id } = await ok(key.post("/cases", { title: "Damage", items: [{ ref, step: 2 }] }));
    await ok(key.get(`/cases/${id}`));

    const halt = await key.post("/halts", { refs: [ref, sound], reason: "Stop" });
    expect(halt).toMatchObject({ status: 200, body: { halted: [sound], damaged: [ref] } });
    store.pass(31);
    await store.sweep();
    expect(await store.placesOf("balance")).toEqual([]);
    expect(await store.erase({ ref, records: true })).toMatchObject({ status: "done" });
  },
);
