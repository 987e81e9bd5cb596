import { expect, test } from "vitest";
import { client } from "../../support/forge/client.js";
import { startGitea } from "../../support/gitea.js";
import { sharedStage } from "./stage.js";

const stage = sharedStage({ startForge: startGitea });
const asAlice = (method, path, body) =>
  client(`${stage.forge.site}/api/v1`, `token ${stage.forge.tokens.alice}`).call(
    method,
    `/repos/${stage.repo.name}${path}`,
    body,
  );

test("advice after a refused push reaches the agent, and what it takes out is in no pushed commit", async () => {
  const { repo } = stage;
  const [it] = await stage.inReview();
  await asAlice("POST", "/branch_protections", {
    rule_name: it.branch,
    enable_push: true,
    protected_file_patterns: "**.pem",
  });
  it.on("work", { when: "Add TLS", write: { "src/tls.txt": "on\n", "src/key.pem": "made up\n" }, say: "Serve TLS" });
  it.on("work", { when: ["push of your work was refused", "Leave the key out"], remove: "src/key.pem" });
  await it.say("Add TLS");
  await it.becomes("escalated");
  await it.say("the-loop resume\n\nLeave the key out.");
  await it.waitsAt("review", 2);
  const log = await repo.git("log", "--format=%s", "--name-only", it.branch);
  expect(log).toMatch(/^Serve TLS\n.*src\/tls.txt/ms);
  expect(log).not.toContain("key.pem");
  expect((await it.show()).commit).toBe(await repo.head(it.branch));
});

test("a base that is renamed is followed, before the pull request opens and after", async () => {
  const { repo, agent } = stage;
  const [[open], working] = await Promise.all([stage.inReview(), stage.ticket()]);
  working.on("work", { hold: "rename", write: { [working.file]: "hello\n" } });
  open.on("work", { when: "A merge to resolve", write: { [open.file]: "both\n" } });
  await working.say("the-loop do");
  await working.until(() => working.prompts().length === 1);

  await asAlice("PATCH", "/branches/main", { name: "trunk" });
  agent.letGo("rename");
  await working.waitsAt("review");
  expect((await working.pull()).base).toBe("trunk");
  await repo.bob.push("trunk", { [open.file]: "theirs\n" });
  await open.waitsAt("review", 2);
  expect(await repo.file(open.branch, open.file)).toBe("both\n");
});

test("a repository that is dropped from the config with items under way is named", async () => {
  const { loop, repo, forge } = stage;
  loop.configure({ repos: [], trackers: forge.trackers });
  await loop.restart();
  expect((await loop.cli(["status"])).stdout).toContain(`${repo.ref} is not in repos`);
});
