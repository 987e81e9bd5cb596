import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createSources } from "../../src/trackers/sources.js";
import { client } from "../support/forge/client.js";
import { freePort } from "../support/forge/free-port.js";
import { installed } from "../support/forge/install.js";
import { scratch, write } from "../support/scratch.js";
import { trackerContract } from "./tracker-contract.js";

// emulate is a GitHub that other people wrote, so it does not share our stand-in's misreadings.
// It has no git, ETags, reactions, GraphQL or commit statuses, and no repository-wide list of comments to poll.

const install = (folder) => ["npm", "install", "--prefix", folder, "--ignore-scripts", "emulate@0.12.2"];
const folder = await installed("emulate-0.12.2", install);
const { createEmulator } = await import(pathToFileURL(join(folder, "node_modules/emulate/dist/api.js")).href);

const permissions = { contents: "write", issues: "write", pull_requests: "write", checks: "write", statuses: "read" };
const seed = {
  tokens: {
    "token-of-bot": { login: "bot", scopes: ["repo"] },
    "token-of-alice": { login: "alice", scopes: ["repo"] },
  },
  github: {
    users: [{ login: "bot" }, { login: "alice" }],
    repos: [{ owner: "alice", name: "shop", auto_init: true, default_branch: "dev" }],
    apps: [
      {
        app_id: 7,
        slug: "loop",
        name: "Loop",
        permissions,
        installations: [{ installation_id: 1, account: "alice", permissions }],
      },
    ],
  },
};

async function start() {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const emulator = await createEmulator({ service: "github", port, baseUrl: url, seed: structuredClone(seed) });
  onTestFinished(() => emulator.close());
  const { call } = client(url, "token token-of-alice");
  const alice = (method, path, body?) => call(method, `/repos/alice/shop${path}`, body);
  await alice("PUT", "/collaborators/bot", { permission: "push" });

  const connect = (env, app?) =>
    createSources(
      { github: { url, tokenEnv: "TOKEN", app }, gitea: { url: null, tokenEnv: "NONE" } },
      env,
    )("github:alice/shop");
  return {
    emulator,
    alice,
    connect,
    ...connect({ TOKEN: "token-of-bot" }),
    openTicket: async (title, body) => (await alice("POST", "/issues", { title, body })).number,
    say: async (thread, body) => String((await alice("POST", `/issues/${thread}/comments`, { body })).id),
    labels: async (number) => (await alice("GET", `/issues/${number}`)).labels.map((label) => label.name).sort(),
    addLabel: (number, name) => alice("POST", `/issues/${number}/labels`, { labels: [name] }),
  };
}

trackerContract(start);

test("a pull request is opened once, reviewed, checked and merged", async () => {
  const { codeHost, alice } = await start();
  const { forge } = codeHost;
  await alice("POST", "/git/refs", { ref: "refs/heads/work", sha: (await alice("GET", "/branches/dev")).commit.sha });
  const file = { branch: "work", message: "Add the cart", content: btoa("one\ntwo\n") };
  const head = (await alice("PUT", "/contents/cart.js", file)).commit.sha;

  const request = { branch: "work", base: "dev", title: "Cart", body: "", draft: false };
  const pull = await forge.openPull(request);
  expect(pull).toMatchObject({ state: "open", head, branch: "work", base: "dev", fork: null });
  expect(await forge.openPull(request)).toEqual(pull);
  await forge.finishPull(pull.number, { title: "Done", body: "The record" });
  expect(await alice("GET", `/pulls/${pull.number}`)).toMatchObject({ title: "Done", body: "The record" });

  // It takes a place in the diff, and gives no line for it.
  const inline = [{ path: "cart.js", line: null, body: "Rename this" }];
  await alice("POST", `/pulls/${pull.number}/reviews`, {
    event: "REQUEST_CHANGES",
    body: "One thing",
    comments: [{ ...inline[0], position: 2 }],
  });
  const output = { title: "1 failed", summary: "expected 3" };
  await alice("POST", "/check-runs", {
    name: "unit",
    head_sha: head,
    status: "completed",
    conclusion: "failure",
    output,
  });
  const first = await forge.watchPull(pull.number, null);
  expect(first.reviews).toMatchObject([{ author: "alice", state: "changes-requested", body: "One thing", inline }]);
  expect(first.checks).toMatchObject({ head, failed: [{ name: "unit", log: "1 failed\n\nexpected 3" }] });
  expect(await forge.watchPull(pull.number, first.cursor)).toMatchObject({ pull: null, reviews: null, checks: null });

  await alice("PUT", `/pulls/${pull.number}/merge`, {});
  expect(await forge.pull(pull.number)).toMatchObject({ state: "merged", mergedBy: "alice" });
});

test("an App signs in, posts, and names the permission that it lacks", async () => {
  const { emulator, connect, openTicket } = await start();
  const { root } = scratch();
  write(root, { "app.pem": emulator.generatedSecrets[0].value });
  const { tracker, feed } = connect({}, { id: 7, privateKeyFile: join(root, "app.pem") });
  expect(await feed.access()).toEqual({
    login: "loop[bot]",
    lacks: [expect.stringContaining("Actions: read")],
  });
  const posted = await tracker.post(await openTicket("A ticket", ""), "Hello");
  expect(await tracker.postedByUs(posted.thread)).toEqual([posted]);
});
