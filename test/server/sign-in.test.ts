import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sharedStage } from "../scenarios/forge/stage.js";
import { freePort } from "../support/forge/free-port.js";
import { OAUTH_APP } from "../support/github/oauth.js";
import { until } from "../support/scratch.js";
import { askEveryRoute, PUBLIC_URL, visitorsOf } from "../support/sign-in.js";

let blog;

const stage = sharedStage({
  async settings({ forge, repo }) {
    blog = await forge.createRepo({ name: "blog" });
    forge.setReaders(repo, ["alice", "bob"]);
    const signIn = { github: { clientId: OAUTH_APP.clientId } };
    return {
      repos: [repo.ref, blog.ref],
      loops: { on: { plan: { repos: [repo.ref] }, ask: { repos: [repo.ref, blog.ref] } } },
      service: { port: await freePort(), publicUrl: PUBLIC_URL, operators: ["alice"], signIn },
      routing: { authorizedUsers: ["alice", "bob"] },
      env: { ...forge.env, THE_LOOP_CLIENT_SECRET: OAUTH_APP.clientSecret },
    };
  },
});

const { behindProxy, atTheForge, signedIn } = visitorsOf(stage);

test("a sign-in needs its own state and an unused code, and leaves no token behind", async () => {
  const { callback, attempt } = await atTheForge("bob");
  const refused = (why) => ({ location: `${PUBLIC_URL}/#refused=${why}`, set: [] });
  expect(await behindProxy(callback.replace(/state=[^&]+/, "state=wrong"), attempt)).toMatchObject(refused("state"));
  expect(await behindProxy(callback)).toMatchObject(refused("state"));

  const { location, set, cookie } = await behindProxy(callback, attempt);
  expect(location).toBe(`${PUBLIC_URL}/#/stats`);
  expect(set).toEqual([expect.stringMatching(/^__Host-.*Max-Age=43200; Path=\/; HttpOnly; Secure; SameSite=Lax$/)]);
  expect(JSON.parse((await behindProxy("/api/v1/viewer", cookie)).body)).toMatchObject({ login: "bob" });
  expect(await behindProxy(callback, attempt)).toMatchObject(refused("code"));

  const { home } = stage.box;
  const stores = readdirSync(home).filter((name) => name.startsWith("store.db"));
  const kept = [stage.loop.log(), ...stores.map((name) => readFileSync(join(home, name), "latin1"))].join();
  expect(kept).not.toMatch(new RegExp(`gho_|${cookie.split("=")[1]}`));
});

test("a session ends at sign-out, with its stream, and no other site can use it", async () => {
  const bob = await signedIn("bob");
  const foreign = { method: "POST", headers: { origin: "https://other.example" } };
  expect((await behindProxy("/auth/sign-out", bob.cookie, foreign)).status).toBe(403);
  const stream = await fetch(`${stage.loop.url()}/api/v1/stream`, { headers: { cookie: bob.cookie } });

  await behindProxy("/auth/sign-out", bob.cookie, { method: "POST", headers: { origin: PUBLIC_URL } });
  expect((await behindProxy("/api/v1/work-items", bob.cookie)).status).toBe(401);
  await (await stage.ticket()).say("the-loop pause");
  expect(await stream.text()).not.toContain("acme/shop");
});

test("people answer as themselves if authorized, only operators override, and a stranger learns nothing", async () => {
  const [alice, bob, mallory] = await Promise.all(["alice", "bob", "mallory"].map(signedIn));
  const [it] = await stage.inReview();
  const workItem = it.ref;
  const onBlog = `${blog.ref}#${await blog.alice.openIssue("A post")}`;
  await stage.loop.client.comment({ workItem: onBlog, body: "the-loop pause" });

  const hidden = await askEveryRoute(stage.loop.url(), mallory.cookie, workItem);
  expect(hidden).toEqual(await askEveryRoute(stage.loop.url(), mallory.cookie, "github:acme/nothing#7"));
  expect(await mallory.list()).toMatchObject({ total: 1, counts: { waiting: 0, needsMe: 0 } });
  for await (const { ref } of mallory.follow({ after: 0 })) {
    expect(ref).toBe(onBlog);
    break;
  }
  const overviews = await Promise.all([mallory.viewer(), mallory.events(), mallory.stats(), mallory.loops()]);
  expect(JSON.stringify(overviews)).not.toContain("acme/shop");
  expect(JSON.stringify([overviews[0], overviews[3]]), "a loop of that repository alone").not.toContain("plan");
  await expect(mallory.graph({ loop: "plan" })).rejects.toThrow(/^There is no loop "plan"\. Use one of: (?!.*plan)/);
  expect((await bob.graph({ loop: "plan" })).name).toBe("plan");
  const fileOfAsk = async (person) => (await person.loops()).find(({ name }) => name === "ask").file;
  expect(await fileOfAsk(mallory)).toBe("ask.yaml");
  expect(await fileOfAsk(alice)).toMatch(/^\/.+\/ask\.yaml$/);
  await expect(mallory.comment({ workItem: onBlog, body: "the-loop do" })).rejects.toThrow("authorizedUsers");

  const override = { workItem, nodes: ["work"], toNode: "complete", reason: "Why not", actor: "the boss" };
  for (const operation of ["skip", "force", "health"])
    await expect(bob[operation](override)).rejects.toThrow("operator");
  await alice.force({ ...override, toNode: "work" });
  expect(await it.events("graph.forced")).toMatchObject([{ by: "@alice" }]);

  const { request } = await it.waitsAt("review", 2);
  await bob.answer({ workItem, request, verdict: "done" });
  const { progress, comments } = await it.becomes("complete");
  expect(progress.find(({ node }) => node === "review").note).toContain("done by @bob");
  expect(comments.filter(({ body }) => body.includes("Accepted as done"))).toMatchObject([{ author: "bob" }]);

  stage.forge.setReaders(stage.repo, ["alice"]);
  await until(async () => (await bob.list()).total === 1);
});
