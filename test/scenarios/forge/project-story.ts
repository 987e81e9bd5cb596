import { expect } from "vitest";
import { planRules } from "../../support/findings.js";
import { startGitea } from "../../support/gitea.js";
import { ownStage } from "./stage.js";

const STATUSES = { design: "In Progress", "needs-review": "In Review" };

/** A stage whose tickets are on a stand-in for a tracker that holds no code. The daemon posts there as `account`. */
async function projectStage(context, startTracker, { account = "bot", loops = {}, ...options } = {}) {
  const host = await startTracker({ keep: true });
  const project = host.createRepo();
  const settings = ({ forge, repo }) => ({
    loops,
    trackers: { ...forge.trackers, ...host.trackers },
    projects: [{ tickets: project.ref, repo: repo.ref, statuses: STATUSES }],
    routing: { authorizedUsers: [`${forge.kind}:alice`, `${host.kind}:${project.alice.login}`] },
    polling: { intervalSeconds: 0.5 },
    env: { ...forge.env, ...host.envOf(account) },
  });
  context.onTestFinished(host.stop);
  const stage = await ownStage(context, { ...options, settings });
  const it = stage.item(await project.mallory.openIssue("Greet the customer", "Say hello."), undefined, project);
  return { ...stage, host, project, it, key: `${project.name}-${it.number}` };
}

/** A plan is approved on the ticket, and the change is reviewed and merged on the real Gitea. */
export async function planToMerge(context, startTracker) {
  const { repo, project, it, key, loop } = await projectStage(context, startTracker, { startForge: startGitea });
  const { alice, mallory } = project;
  const { number } = it;
  for (const { when, ...rule } of planRules(it.dir)) it.on(when.slice("node: ".length).trim(), rule);
  it.on("build", { when: "Use a capital", write: { "hi.js": "// Hello\n" }, say: "Begin with a capital" });
  await alice
    .upload(number, "mockup.txt", "HELLO")
    .then((link) => alice.comment(number, `the-loop plan\n\nSee ${link}`));

  await it.waitsAt("plan-approval");
  expect(it.prompts("plan")[0]).toMatch(/Say hello\..*mockup\.txt is /s);
  expect(project.shown(number).join()).toContain("Add hi.js, and a test of it.");
  expect([project.status(number), await project.labels(number)]).toEqual(["In Progress", ["loop:design"]]);
  await mallory.comment(number, "approved");
  await it.until(() => project.shown(number).join().includes("1 comment is kept from the agent"));
  expect((await it.show()).currentNode).toBe("plan-approval");

  await alice.comment(number, "approved");
  await it.waitsAt("approval");
  const pull = await it.pull();
  expect(pull).toMatchObject({ title: expect.stringContaining(`${key}: `), branch: `the-loop/${key}` });
  expect(pull.body).toContain(`[${key}](${(await loop.client.show({ workItem: it.ref })).url})`);
  expect(project.status(number)).toBe("In Review");

  // Gitea moves a pull request's head in the background, and a review is of the head that it shows.
  const review = async (...verdict) => {
    const head = () => repo.git("ls-remote", repo.cloneUrl, repo.headRef(pull.number));
    await it.until(async () => (await head()).includes((await it.show()).commit));
    await repo.alice.review(pull.number, ...verdict);
  };
  await review("changes-requested", "Nearly", [{ path: "hi.js", line: 1, body: "Use a capital" }]);
  await it.waitsAt("approval", 2);
  await review("approved");
  await it.becomes("complete", "complete");
  await repo.alice.merge(pull.number);
  await it.becomes("complete", "cleanup");
  expect(await repo.file("main", "hi.js")).toBe("// Hello\n");
  expect([project.status(number), await project.labels(number)]).toEqual(["Done", ["loop:cleanup"]]);
  expect(project.shown(number).join()).not.toContain("<!--");
}

/** `posting` matches the request that posts a comment. */
export async function killOnSharedAccount(context, startTracker, posting) {
  const { host, project, it, loop } = await projectStage(context, startTracker, { account: "alice" });
  it.on("work", { write: { [it.file]: "hello\n" }, say: "done" });
  const killed = new Promise((resolve) => {
    host.failNext(posting, { status: 0, lands: true, before: () => loop.kill().then(resolve) });
  });
  await project.alice.comment(it.number, "the-loop do");
  await killed;
  await loop.start();
  await it.waitsAt("review");
  // Comments are read in order, so once this one has acted, all of ours have been read.
  await project.alice.comment(it.number, "the-loop pause");
  const { comments } = await it.becomes("paused", "review");
  expect(comments.filter(({ own }) => !own).map(({ body }) => body)).toEqual(["the-loop do", "the-loop pause"]);
  expect(project.shown(it.number)).toHaveLength(comments.length);
  expect(project.shown(it.number).filter((text) => /^the-loop: /m.test(text))).toHaveLength(1);
}

export async function chooseByList(context, startTracker) {
  const { project, it } = await projectStage(context, startTracker);
  await project.alice.comment(it.number, "the-loop start");
  await it.waitsAt("phase-selection");
  expect(project.shown(it.number).join()).toContain("copy the list under the command");
  await project.alice.comment(it.number, "the-loop execute\n\n- [ ] brainstorming");
  await it.until(() => project.shown(it.number).join().includes(`Phases chosen by ${project.alice.name}`));
  expect(await it.events("graph.skips_declared")).toMatchObject([{ nodes: ["brainstorming"] }]);
}

export async function armByTriggers(context, startTracker) {
  const loops = { on: { adhoc: { label: "agent-fix", assigned: true } } };
  const { project, it: labelled, item, loop } = await projectStage(context, startTracker, { loops });
  const { alice, bob, bot, mallory } = project;
  const ticket = async () => item(await mallory.openIssue(), undefined, project);
  // Bob is not authorized, and a ticket that is done is closed.
  await bob.label((await ticket()).number, "agent-fix");
  await bob.assign((await ticket()).number, bot.login);
  const done = await ticket();
  await alice.close(done.number);
  await alice.label(done.number, "agent-fix");

  await alice.label(labelled.number, "agent-fix");
  await labelled.waitsAt("review");
  expect((await labelled.pull()).state).toBe("open");
  const assigned = await ticket();
  await alice.assign(assigned.number, bot.login);
  await assigned.waitsAt("review");
  const triggers = (await loop.client.events({ limit: 1000 })).filter(({ type }) => type === "control.trigger");
  expect(triggers).toMatchObject([
    { ref: labelled.ref, trigger: "label", by: `@${alice.login}` },
    { ref: assigned.ref, trigger: "assigned", by: `@${alice.login}` },
  ]);

  await alice.close(assigned.number);
  await assigned.becomes("closed");
  expect([(await labelled.show()).status, project.status(assigned.number)]).toEqual(["waiting", "Done"]);
}
