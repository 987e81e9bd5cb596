import { afterAll, expect, test } from "vitest";
import { sharedStage } from "../scenarios/forge/stage.js";
import { freePort } from "../support/forge/free-port.js";
import { OAUTH_APP } from "../support/github/oauth.js";
import { startJira } from "../support/jira/index.js";
import { until } from "../support/scratch.js";
import { askEveryRoute, PUBLIC_URL, visitorsOf } from "../support/sign-in.js";

let jira;
let guarded;
let shared;
let blog;
let config;

afterAll(() => jira?.stop());

const stage = sharedStage({
  async settings({ forge, repo }) {
    jira = await startJira({ keep: true });
    [guarded, shared, blog] = [jira.createRepo(), jira.createRepo(), await forge.createRepo({ name: "blog" })];
    forge.setReaders(repo, ["alice", "bob"]);
    const signIn = { github: { clientId: OAUTH_APP.clientId } };
    config = {
      repos: [repo.ref, blog.ref],
      trackers: { ...forge.trackers, ...jira.trackers },
      projects: [
        { tickets: guarded.ref, repo: repo.ref },
        { tickets: shared.ref, repo: repo.ref, visibleTo: "repo-readers" },
      ],
      service: { port: await freePort(), publicUrl: PUBLIC_URL, operators: ["github:alice", "github:mallory"], signIn },
      routing: { authorizedUsers: ["github:bob", `jira:${shared.alice.login}`] },
    };
    return { ...config, env: { ...forge.env, ...jira.envOf("bot"), THE_LOOP_CLIENT_SECRET: OAUTH_APP.clientSecret } };
  },
});

async function inReviewOn(project) {
  const it = stage.item(await project.alice.openIssue("Greet the customer", "A private remark."), undefined, project);
  await project.alice.comment(it.number, "the-loop do");
  await it.waitsAt("review");
  return it;
}

test("a project's items are seen by those who can read its code: the operators, or all if the config says so", async () => {
  const [hidden, shown] = await Promise.all([guarded, shared].map(inReviewOn));
  const [alice, bob, mallory] = await Promise.all(["alice", "bob", "mallory"].map(visitorsOf(stage).signedIn));
  const listedFor = async (person) => (await person.list()).items.map(({ ref }) => ref).sort();
  expect(await Promise.all([alice, bob, mallory].map(listedFor))).toEqual([[hidden.ref, shown.ref], [shown.ref], []]);

  const ask = (person, ref) => askEveryRoute(stage.loop.url(), person.cookie, ref);
  expect(await ask(bob, hidden.ref)).toEqual(await ask(bob, "jira:NOTHING-7"));
  await expect(bob.resolve({ item: `${guarded.name}-${hidden.number}` })).rejects.toThrow("names no work item");
  await expect(mallory.changes({ workItem: shown.ref })).rejects.toMatchObject({ kind: "unknown" });

  const { request, ...item } = await bob.show({ workItem: shown.ref });
  expect(item).toMatchObject({ body: "A private remark.", codeRepo: stage.repo.ref, needsMe: true });
  await bob.answer({ workItem: shown.ref, request, verdict: "done" });
  await shown.becomes("complete");

  stage.loop.configure({ ...config, projects: [{ tickets: shared.ref, repo: blog.ref, visibleTo: "repo-readers" }] });
  await until(async () => (await mallory.list()).total === 1);
  await expect(mallory.changes({ workItem: shown.ref })).rejects.toMatchObject({ kind: "unknown" });
  expect((await bob.changes({ workItem: shown.ref })).files).toContainEqual(
    expect.objectContaining({ path: shown.file }),
  );
});
