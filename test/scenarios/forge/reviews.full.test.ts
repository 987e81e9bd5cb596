import { describe, expect, test } from "vitest";
import { finds, planRules } from "../../support/findings.js";
import { client } from "../../support/forge/client.js";
import { startGitea } from "../../support/gitea.js";
import { sharedStage } from "./stage.js";

const CART = Array.from({ length: 30 }, (_, at) => `line ${at + 1}\n`).join("");
const files = {
  "cart.js": CART,
  ".the-loop/harness-config.yaml": 'commands: { test: "true" }\nworkflow: { status: true }\n',
};

describe("on Gitea", () => {
  const stage = sharedStage({ startForge: startGitea, repo: { files } });

  test("a fork's pull request gets one review with comments on its lines, and asking again repeats nothing", async () => {
    const { repo, item } = stage;
    const changed = CART.replace("line 20", "total / 0");
    const pull = await repo.mallory.forkAndOpenPull({ branch: "divide", files: { "cart.js": changed } });
    const it = item(pull.number);
    const reviews = () => repo.reviews(pull.number);
    const blocker = { severity: "blocker", file: "cart.js", line: 20, text: "This divides by zero, @bob." };
    const outside = { severity: "minor", file: "cart.js", line: 2, text: "This caller expects a number." };
    it.on("review", { when: "reviewer: correctness", say: finds(blocker, outside) });
    it.on("review", { when: "reviewer: security", say: finds() });

    await it.say("the-loop review");
    const [review] = await it.until(async () => (await reviews()).length === 1 && reviews());
    expect(review).toMatchObject({ state: "COMMENT", commit_id: pull.head });
    expect(review.body).toMatch(/1 blocker and 1 minor finding.*`cart.js:2`\s+> This caller expects/s);
    expect(review.body).not.toContain("divides by zero");
    const [comment, ...others] = await repo.inlineComments(pull.number);
    expect(comment).toMatchObject({ path: "cart.js", position: 20, diff_hunk: expect.stringMatching(/\+total \/ 0$/) });
    expect([comment.body, others]).toEqual([expect.stringMatching(/Blocker.*divides by zero, (?!@bob)/s), []]);

    const head = await pull.push({ "cart.js": changed.replace("/ 0", "/ count"), "new.js": "eval(input)\n" });
    await it.until(async () =>
      (await repo.git("ls-remote", repo.cloneUrl, `refs/pull/${pull.number}/head`)).includes(head),
    );
    const added = { severity: "blocker", file: "new.js", line: 1, text: "This runs its input." };
    it.on("review", { when: ["reviewer: correctness", "Attend to what changed", blocker.text], say: finds(outside) });
    it.on("review", { when: "reviewer: security", say: finds(added) });
    await it.say("the-loop review");
    const [, second] = await it.until(async () => (await reviews()).length === 2 && reviews());
    expect(second.body).toContain("found 1 blocker. Of their earlier findings: 1 fixed, 1 still open.");
    expect(second.body).toContain("Still open: a minor finding at `cart.js:2`");
    expect(second.body).not.toContain(outside.text);
    expect((await repo.inlineComments(pull.number)).map(({ path }) => path)).toEqual(["cart.js", "new.js"]);
    await it.until(async () => (await repo.status(head))?.state === "success");
  });

  test("branch protection that requires the status blocks the merge until the last gate is approved", async () => {
    const { repo, forge, ticket } = stage;
    const { alice, bob } = repo;
    const { call } = client(`${forge.trackers.gitea.url}/api/v1`, `token ${forge.tokens.alice}`);
    await call("POST", `/repos/${repo.name}/branch_protections`, {
      ...{ rule_name: "main", enable_push: true },
      ...{ enable_status_check: true, status_check_contexts: ["the-loop"] },
    });
    const it = await ticket();
    for (const { when, ...rule } of planRules(it.dir)) it.on(when.slice("node: ".length).trim(), rule);
    const hasStatus = (commit, state) => it.until(async () => (await repo.status(commit))?.state === state);

    await it.say("the-loop plan");
    await it.waitsAt("plan-approval");
    await it.say("approved");
    await it.waitsAt("approval");
    const { number, head } = await it.pull();
    await hasStatus(head, "pending");
    // Until Gitea has worked out that it can be merged, it refuses for that reason.
    const refusal = () => call("POST", `/repos/${repo.name}/pulls/${number}/merge`, { Do: "merge" }).catch(String);
    await it.until(async () => /status check/i.test(await refusal()));

    // Someone's own pull request of the same commit does not get it past the gate.
    await repo.git("push", repo.cloneUrl, `${head}:refs/heads/copy`);
    await bob.openPull({ branch: "copy" });
    const own = await bob.push("own", { "own.js": "1\n" });
    const ownNumber = await bob.openPull({ branch: "own" });
    await hasStatus(own, "success");
    expect(await repo.status(head)).toMatchObject({ state: "pending" });

    await it.say("approved");
    await hasStatus(head, "success");
    await alice.merge(ownNumber);
    await call("POST", `/repos/${repo.name}/pulls/${number}/update`);
    const merged = await repo.head(it.branch);
    expect(merged).not.toBe(head);
    await hasStatus(merged, "success");
    expect(await it.show()).toMatchObject({ status: "complete", evidence: { cautions: [] } });

    const pushed = await bob.push(it.branch, { "late.js": "1\n" });
    await it.waitsAt("approval", 2);
    await hasStatus(pushed, "pending");
    await it.say("approved");
    await alice.merge(number);
    expect(await repo.file("main", "hi.js")).toBe("hello\n");
  });
});
