import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/server/connect.js";
import { fixtureJson, unpack } from "./fixture.js";

const { items } = fixtureJson("items.json");

test("the stored home has every stage, hold, input and effect of the release", () => {
  const all = (key) => [...new Set(Object.values(items).flatMap((item) => item[key]?.match(/\S+/g) ?? []))].sort();
  const words = (text) => text.split(/\s+/).sort();
  expect(all("stage")).toEqual(
    words("place turn question claim judge inner-loops retest record push pull ask listen decide answer rest"),
  );
  expect(all("hold")).toEqual(words("paused budget stopped escalated"));
  expect(all("effects")).toEqual(
    words(`place turn inspect run record save sync release post status sweep acknowledge label read-checklist push pull
      notify`),
  );
  expect(all("inputs")).toEqual(
    words(`comment review pull checks conflict ticket duplicate inner-loop filed start claim advance skip force placed
      not-placed turned inspected ran recorded saved synced posted checklist pushed pull-opened done queued started
      delayed failed`),
  );
});

test("every item that the release stored is shown as the release showed it", async () => {
  const { box, loop } = await unpack();
  const { operations, close } = await connect({ env: loop.env });
  onTestFinished(close);
  const released = JSON.parse(readFileSync(join(box.root, "shown.json"), "utf8"));
  expect((await operations.list()).total).toBe(Object.keys(items).length);

  for (const [name, { ref }] of Object.entries(items)) {
    // Sentences may be reworded, and the release was kept from seeing the queued inputs when it gave `settled`.
    const { activity: _, settled: __, asks, progress, ...facts } = released[ref];
    expect(await operations.show({ workItem: ref }), name).toMatchObject({
      ...facts,
      asks: asks && { kind: asks.kind, since: asks.since },
      progress: progress.map(({ node, state, usage }) => ({ node, state, usage })),
    });
  }
});
