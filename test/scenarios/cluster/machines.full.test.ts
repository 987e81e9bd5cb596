import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHub } from "../../support/github/index.js";
import { query, startPostgres } from "../../support/postgres.js";
import { until } from "../../support/scratch.js";
import { goodWork } from "../forge/work.js";
import { armTickets, machineOn, SHOP } from "./stage.js";

let postgres;
beforeAll(async () => {
  postgres = await startPostgres({ keep: true });
});
afterAll(() => postgres?.stop());

const rules = [{ write: { "hello.txt": "hello\n" }, say: "Add a greeting" }];
const nameOf = ({ box }) => readFileSync(join(box.home, "machine"), "utf8").trim();

async function twoMachines(options = {}, files = SHOP) {
  const [forge, url] = await Promise.all([startGitHub(), postgres.database()]);
  const repo = await forge.createRepo({ files });
  const [one, two] = [1, 2].map(() => machineOn(url, { forge, repo, rules, ...options }));
  return { forge, repo, url, one, two };
}

test("one machine polls, a webhook to the other nudges it, and each shows all of the item", async () => {
  const more = { polling: { intervalSeconds: 3600 }, webhooks: { enabled: true, port: 0 } };
  const { repo, one, two } = await twoMachines({ more, env: { THE_LOOP_WEBHOOK_SECRET: "made-up" } });
  await one.start();
  const { webhookUrl } = await two.start();
  await until(async () => (await two.client.health()).repos[0].polledAt);
  const [health] = (await one.client.health()).repos;
  expect((await two.client.health()).repos).toEqual([health]);

  await repo.addWebhook(`${webhookUrl}/webhooks/github`, "made-up");
  const [number] = await armTickets(repo, 1);
  const workItem = `${repo.ref}#${number}`;
  for (const { settled, client } of [one, two]) {
    await settled(workItem, "review");
    expect((await client.transcript({ workItem })).entries.at(-1).text).toBe("Add a greeting");
    expect((await client.artifacts({ workItem })).patch).toContain("+hello");
  }
});

test("a command with no daemon does the work itself, or leaves it to another machine's", async () => {
  const { repo, one, two } = await twoMachines();
  const [first, second] = [await repo.alice.openIssue(), await repo.alice.openIssue()];
  async function arm(number) {
    // This makes an item of the ticket.
    await one.cli(["graph", "advance", `${repo.ref}#${number}`]);
    return one.json(["comment", `${repo.ref}#${number}`, "the-loop do"]);
  }
  expect(await arm(first)).toMatchObject({ status: "waiting", currentNode: "review" });
  await two.start();
  expect(await arm(second)).toMatchObject({ status: "waiting", currentNode: "review" });
  expect([one.agent.turns().length, two.agent.turns().length]).toEqual([1, 1]);
});

test("a local ticket stays on its machine, and the other says so", async () => {
  const url = await postgres.database();
  const [one, two] = [1, 2].map(() => machineOn(url, { rules }));
  await two.start();
  const cwd = one.box.repo(SHOP);
  const { ref } = await one.json(["new", "Greet"], { cwd });
  expect(await one.json(["comment", ref, "the-loop do"])).toMatchObject({ currentNode: "review" });
  expect([one.agent.turns().length, two.agent.turns().length]).toEqual([1, 0]);

  const refused = await two.cli(["comment", ref, "done"]);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toContain(`${ref} stays on the machine ${nameOf(one)}`);
  await one.start();
  await two.client.comment({ workItem: ref, body: "done" });
  await two.hasStatus(ref, "complete");
});

test("move-store takes a SQLite store whole, and another machine goes on with commits that were never pushed", async () => {
  const dir = "docs/specs/issue-1";
  const work = Object.entries(goodWork(dir, "hello.txt")).map(([node, rule]) => ({
    when: `\nnode: ${node}\n`,
    ...rule,
  }));
  // With no config in the repository, a contribution's plan is kept off the branch.
  const { repo, url, one, two } = await twoMachines({ rules: work }, { "README.md": "# Shop\n" });
  one.configure({ ...one.config, database: {} });
  const local = await one.json(["new", "A local ticket"], { cwd: one.box.repo(SHOP) });
  await one.start();
  const workItem = `${repo.ref}#${await repo.alice.openIssue()}`;
  await repo.alice.comment(1, "the-loop contribute\nGoal: greet\nSuccess criteria:\n- a greeting is shown");
  await one.settled(workItem, "phase-selection");
  await one.client.comment({ workItem, body: "the-loop execute" });
  await one.reaches(workItem, (item) => item.settled && item.asks?.kind === "approval");
  const picture = async ({ client }) => ({
    items: await client.list(),
    details: [await client.show({ workItem }), await client.show({ workItem: local.ref })],
    events: await client.events(),
    transcript: (await client.transcript({ workItem })).entries,
    artifacts: await client.artifacts({ workItem }),
  });
  const before = await picture(one);
  expect(before.artifacts.files.map(({ path }) => path)).toContain(`${dir}/contribution.md`);

  one.configure(one.config);
  expect((await one.cli(["move-store"])).stderr).toContain("Stop it with `the-loop stop` first");
  await one.stop();
  expect(await one.json(["move-store"])).toEqual({ items: 2 });
  expect((await one.cli(["move-store"])).stderr).toContain("stores are never merged");
  expect(await query(url, "select machine from local_repos")).toEqual([{ machine: nameOf(one) }]);

  await two.start();
  expect(await picture(two)).toEqual(before);
  await repo.alice.comment(1, "Approved.");
  await until(() => repo.file("the-loop/issue-1", "hello.txt"));
  expect((await two.client.events({ after: before.events.at(-1).id })).map(({ type }) => type)).toContain("turn.ended");
});

test("two machines file one ticket for a schedule, and the other goes on when the one that polls has ended", async () => {
  const schedule = { cron: "* * * * * *", title: "Tidy up" };
  const { forge, repo, one, two } = await twoMachines({ more: { loops: { on: { adhoc: { schedule } } } } });
  const filed = () => forge.world.findRepo(repo.name).issues.filter(({ title, pull }) => !pull && title === "Tidy up");
  await one.start();
  await two.start();
  await two.settled(`${repo.ref}#1`, "review");
  await one.stop();
  await until(() => two.log().includes("a slot was passed over"));
  expect(filed()).toHaveLength(1);
  await repo.alice.comment(1, "the-loop stop");
  await until(() => filed().length === 2);
});
