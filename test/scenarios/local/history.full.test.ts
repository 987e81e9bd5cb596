import { expect, test } from "vitest";
import { itemPaths } from "../../../src/workspace/layout.js";
import { until, write } from "../../support/scratch.js";
import { BRANCH, configured, lastWords, shop, stands } from "./shop.js";

const file = shop({ limits: { fileMb: 1 } });
const FIRST = { write: { "app.js": "hello\n", "dump.sql": "secret\n" }, say: "Add a greeting" };
const everCommitted = ({ git }) => git("log", "--format=", "--name-only", BRANCH);

/** The branch becomes one commit on main, with no dump and these files. */
function squash({ git, dir }, files = {}) {
  git("checkout", "-q", "-b", "squashed");
  git("merge", "-q", "--squash", BRANCH);
  git("rm", "-qf", "dump.sql");
  write(dir, files);
  git("commit", "-qam", "Greet");
  git("branch", "-f", BRANCH);
  git("checkout", "-q", "main");
}

test("what a person squashed away under a waiting item stays out, and their edit stands", async () => {
  const it = await file([{ when: "Add a farewell", write: { "bye.js": "bye\n" } }, FIRST]);
  await it.say("the-loop do");
  squash(it, { "app.js": "Hello\n" });
  expect(stands(await it.say("Add a farewell"))).toBe("waiting at review");
  expect([it.onBranch("app.js"), it.onBranch("bye.js")]).toEqual(["Hello", "bye"]);
  expect(everCommitted(it)).not.toContain("dump.sql");
});

test("a squash during a turn stands, and the agent is given back only what conflicts with it", async () => {
  const it = await file([
    { when: ["rewrote the branch", "app.js"], write: { "app.js": "Hello!\n" } },
    { when: "Louder", hold: "squash", write: { "app.js": "hello!\n", "loud.js": "" } },
    FIRST,
  ]);
  await it.say("the-loop do");
  await it.comment("Louder");
  await until(() => it.turns().length === 2);
  squash(it, { "app.js": "Hello\n" });
  it.agent.letGo("squash");
  expect(stands(await it.loop.settled(it.ref))).toBe("waiting at review");
  expect([it.onBranch("app.js"), it.onBranch("loud.js")]).toEqual(["Hello!", ""]);
  expect(everCommitted(it)).not.toContain("dump.sql");
});

test("commits that a person drops during a turn are not pushed again", async () => {
  const it = await file([
    { when: "Third", hold: "reset", write: { "third.js": "" } },
    { when: "Second", write: { "dump.sql": "" } },
    { write: { "app.js": "" } },
  ]);
  const { commit } = await it.say("the-loop do");
  await it.say("Second");
  await it.comment("Third");
  await until(() => it.turns().length === 3);
  it.git("branch", "-f", BRANCH, commit);
  it.agent.letGo("reset");
  await it.loop.settled(it.ref);
  expect(it.branchFiles()).toContain("third.js");
  expect(everCommitted(it)).not.toContain("dump.sql");
});

test("work done by hand in the checkout after a squash does not bring the old history back", async () => {
  const it = await file([FIRST]);
  await it.say("the-loop do");
  squash(it);
  await it.say("the-loop pause").then(() => it.say("the-loop resume"));
  await it.say("the-loop pause");
  write(itemPaths(it.box.home, it.ref).checkout, { "by-hand.js": "" });
  await it.say("the-loop resume");
  expect(it.branchFiles()).toContain("by-hand.js");
  expect(everCommitted(it)).not.toContain("dump.sql");
});

test("with the result branch checked out, the merge command that `done` gives takes all the work", async () => {
  const it = await file([
    { when: "Once more", write: { "last.js": "" } },
    { when: "Add a farewell", write: { "bye.js": "" } },
    FIRST,
  ]);
  await it.say("the-loop do");
  it.git("checkout", "-q", BRANCH);
  expect(lastWords(await it.say("Add a farewell"))).toContain(`${BRANCH}-latest`);
  it.git("commit", "-q", "--amend", "-m", "Reworded");
  await it.say("Once more");
  const { stdout, stderr } = await it.run("comment", "1", "done", "--wait");
  it.git("merge", "-q", /git merge (\S+)/.exec(stdout + stderr)[1]);
  expect(it.git("ls-files").split("\n")).toEqual(expect.arrayContaining(["bye.js", "last.js"]));
});

test("the-loop's own commits are conventional", async () => {
  const it = await file([{ ...FIRST, say: "feat: greet" }], {});
  await it.say("the-loop do").then(() => it.say("done"));
  const subjects = it.git("log", "--format=%s", `main..${BRANCH}`).split("\n");
  expect(subjects.length).toBeGreaterThan(2);
  for (const subject of subjects) expect(subject).toMatch(/^(chore|feat): [a-z]/);
});

test("the agent is told of a large file and of node_modules, and neither is ever committed", async () => {
  const it = await file([
    { when: ["dump.sql was left out", "node_modules was left out"], run: "rm -r dump.sql node_modules" },
    { write: { "app.js": "", "node_modules/a/index.js": "" }, run: "head -c 2000000 /dev/zero >dump.sql" },
  ]);
  expect([stands(await it.say("the-loop do")), it.turns().length]).toEqual(["waiting at review", 2]);
  expect(everCommitted(it)).not.toMatch(/dump|node_modules/);
});

test("a repository's workflow keys name the branch, keep the record off it and sign off each commit", async () => {
  const workflow = { branch: "agent/{number}-{slug}", record: "aside", signOff: true };
  const it = await file(
    [{ write: FIRST.write, run: "git rev-parse origin/main", say: "Greet\n\n{output}" }],
    configured({ workflow }),
  );
  const { branch, report } = await it.say("the-loop do");
  expect(branch).toBe("agent/1-add-a-greeting");
  expect(report).toContain(it.git("rev-parse", "main"));
  expect(it.git("diff", "--name-only", "main", branch)).toBe("app.js\ndump.sql");
  const [author, ...signers] = it
    .git("log", "--format=%an <%ae>%n%(trailers:key=Signed-off-by,valueonly)", `main..${branch}`)
    .split("\n");
  expect(signers).toEqual([author]);
});
