import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { fenced } from "../../src/engine/fence.js";
import { openPostgres } from "../../src/store/postgres/open.js";
import { query, startPostgres } from "../support/postgres.js";
import { scratch, until } from "../support/scratch.js";
import { postgresIn, REPO, rig, TICKET } from "./rig.js";
import { engineSuite } from "./suite.js";

let server;
beforeAll(async () => {
  server = await startPostgres({ keep: true });
});
afterAll(() => server?.stop());

engineSuite(() => postgresIn(server));

describe("with two machines", () => {
  /** Item 1 is in its first turn on `a`, and then `b` joins. */
  async function begin(options = {}) {
    const database = await postgresIn(server);
    const world = await rig(database);
    const a = await world.machine(options);
    await a.say(1, "the-loop do");
    const first = await world.turn(1);
    const b = await world.machine({ ...options, box: scratch() });
    return { ...world, a, b, first, url: database.url };
  }

  test("a stop on one ends the turn on the other, and each hears of the other's changes", async () => {
    const { a, b, first } = await begin();
    const changed = [];
    b.engine.on("changed", (ref) => changed.push(ref));
    await a.say(2, "Just a remark.");
    await until(() => changed.includes(`${REPO}#2`));
    await b.say(1, "the-loop stop");
    await b.rests(1, "stopped");
    expect(first.signal.aborted).toBe(true);
  });

  test("an item's turns stay where its conversation is", async () => {
    const { a, b, first, turn } = await begin();
    first.finish();
    for (const nth of [2, 3, 4]) {
      await b.rests(1, "waiting");
      await b.say(1, "Please add more.");
      const next = await turn(1, nth);
      expect(next).toMatchObject({ home: a.home, conversation: a.home });
      next.finish();
    }
  });

  test("a turn moves from a full machine to a free one with its unpushed commits, and leaves nothing behind", async () => {
    const { a, b, first, turn, github, machine } = await begin({ slots: 1 });
    await b.close();
    a.box.git(github.url, "config", "receive.hideRefs", "refs/heads/the-loop");
    first.finish({ "unpushed.txt": "only on a\n" }, { report: "QUESTION: Which colour?" });
    await a.rests(1, "waiting");
    expect(a.box.git(github.url, "branch", "--list", "the-loop/*")).toBe("");
    await a.say(2, "the-loop do");
    await turn(2);
    await a.say(1, "Blue.");
    await until(async () => (await a.events(1, "work.queued")).length > 0);

    a.released.length = 0;
    const c = await machine({ box: scratch(), slots: 1 });
    const moved = await turn(1, 2);
    expect(moved.home).toBe(c.home);
    expect(readFileSync(join(moved.checkout, "unpushed.txt"), "utf8")).toBe("only on a\n");
    await until(() => !existsSync(first.checkout));
    expect(a.released).toContain(`${REPO}#1`);
  });

  test("a machine whose job was given to another stops its turn, and records nothing of it", async () => {
    const { b, first, turn, url } = await begin();
    await query(url, "update pgboss.job set state = 'retry' where state = 'active' and data->>'queue' = 'work'");
    await until(() => first.signal.aborted);
    (await turn(1, 2)).finish();
    const { item } = await b.rests(1, "waiting");
    expect(item.usage.turns).toBe(1);
    expect(await b.events(1, "turn.failed")).toEqual([]);
  });

  test("one heartbeat keeps the jobs that a machine still has, and no other", async () => {
    const { url } = await postgresIn(server);
    const { db, jobs, close } = await openPostgres({ variable: "URL", env: { URL: url }, daemon: false, log() {} });
    onTestFinished(close);
    for (const queue of ["work", "output"]) await jobs.sendLane(db, { ref: `${REPO}#1`, queue }, null);
    const [lost, held] = await jobs.takeLanes([]);
    await jobs.giveBack(lost);
    expect(await jobs.takeLanes([])).toMatchObject([{ id: lost.id }]);
    expect(await jobs.keepAll([lost, held], (text, values) => query(url, text, values))).toEqual([held]);
  });

  test("a turn that ends while PostgreSQL is down is recorded, not run again", async () => {
    const { b, first, turns } = await begin();
    await server.down();
    first.finish();
    await server.up();
    await b.rests(1, "waiting");
    expect(turns).toHaveLength(1);
  });

  test("the day's budget counts every machine's turns", async () => {
    const { a, b, first, turns } = await begin({ limits: { usdPerDay: 1 } });
    first.finish(undefined, { usd: 1.5 });
    await a.rests(1, "waiting");
    await a.close();
    await b.say(2, "the-loop do");
    expect((await b.rests(2, "paused")).item.asks.kind).toBe("budget");
    expect(turns).toHaveLength(1);
  });

  test("an item that is driven by hand stays on its machine, and the other says so", async () => {
    const { a, b, github } = await begin();
    const dir = github.url;
    const order = (machine, happening) => machine.engine.receive([{ ref: `${REPO}#5`, source: null, happening }]);
    await order(a, { type: "start", by: "operator", dir, loop: "adhoc", ticket: TICKET });
    await until(async () => (await b.store.state(`${REPO}#5`)).position.next === "claim");
    const name = readFileSync(join(a.home, "machine"), "utf8").trim();
    await expect(order(b, { type: "claim", node: null })).rejects.toThrow(`stays on the machine ${name}`);
  });
});

test("a fenced effect neither posts nor pushes once its claim is lost", async () => {
  const { machine, github } = await rig(await postgresIn(server));
  const { engine, box } = await machine();
  const ports = fenced(engine.ports, () => Promise.reject(new Error("lost")));
  const workspace = ports.workspace({ item: `${REPO}#1`, repo: REPO, remote: github.tracker.remote });
  const [commit] = await workspace.fetch(["refs/heads/main"]);
  await expect(workspace.push(commit, "late")).rejects.toThrow("lost");
  await expect(ports.source(REPO).tracker.post(1, "Late")).rejects.toThrow("lost");
  expect([github.comments, box.git(github.url, "branch", "--list", "late")]).toEqual([[], ""]);
});
