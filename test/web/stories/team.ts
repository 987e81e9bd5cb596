import { expect, test } from "vitest";
import { ownStage } from "../../scenarios/forge/stage.js";
import { freePort } from "../../support/forge/free-port.js";
import { password, startGitea } from "../../support/gitea.js";
import { until, write } from "../../support/scratch.js";
import { askEveryRoute } from "../../support/sign-in.js";
import { inspect, visit } from "../browser.js";
import { personAt } from "../dashboard.js";

const TWO_APPROVALS = `version: 2
name: pair
description: Build it, have it reviewed, and have two people approve it.
on: { keyword: the-loop pair }
steps:
  - { id: work, agent: Do what the ticket asks., tests: true }
  - { id: check, reviewers: { correctness: Try to break it. } }
  - { id: sign-off, ask: Ready to merge?, approvals: 2 }
`;
const FINDING = { severity: "minor", file: "src/greeting-1.txt", line: 1, text: "A greeting starts with a capital." };

test("two people sign in to Gitea and pass a two-approval gate, and a third learns nothing of it", async (context) => {
  const port = await freePort();
  const url = `http://localhost:${port}`;
  let blog;
  const { repo, loop, item } = await ownStage(context, {
    startForge: startGitea,
    async settings({ forge, repo, box }) {
      blog = await forge.createRepo({ name: "blog" });
      await forge.setReaders(repo, []);
      await forge.setReaders(blog, ["mallory"]);
      write(box.home, { "loops/pair.yaml": TWO_APPROVALS });
      const app = await forge.addOAuthApp(`${url}/auth/callback/gitea`);
      return {
        repos: [repo.ref, blog.ref],
        service: { port, publicUrl: url, operators: ["alice"], signIn: { gitea: { clientId: app.client_id } } },
        routing: { authorizedUsers: ["alice", "bob"] },
        env: { ...forge.env, THE_LOOP_CLIENT_SECRET: app.client_secret },
      };
    },
  });
  const it = item(await repo.alice.openIssue("Greet the customer"));
  it.on("check", { say: `Nearly.\n\n\`\`\`the-loop-result\n${JSON.stringify({ findings: [FINDING] })}\n\`\`\`` });
  await it.say("the-loop pair");
  await it.waitsAt("sign-off");

  /** Follows a link to the item, and comes back to it by way of Gitea. */
  async function signIn(login) {
    const page = await visit(`${url}/#/item?${new URLSearchParams({ ref: it.ref })}`);
    await page.getByRole("link", { name: "Sign in with Gitea" }).waitFor();
    if (login === "alice") await inspect(page, "sign-in");
    await page.getByRole("link", { name: "Sign in with Gitea" }).click();
    await page.locator("#user_name").fill(login);
    await page.locator("#password").fill(password);
    await page.keyboard.press("Enter");
    await page.locator("#authorize-app").waitFor();
    const [attempt] = await page.context().cookies(url);
    const [callback] = await Promise.all([
      page.waitForRequest(/\/auth\/callback/),
      page.locator("#authorize-app").click(),
    ]);
    await page.getByRole("banner").getByText(login).waitFor();
    const [{ name, value }] = await page.context().cookies(url);
    return { page, ...personAt(page), cookie: `${name}=${value}`, attempt, callback: callback.url() };
  }
  const [alice, bob, mallory] = await Promise.all(["alice", "bob", "mallory"].map(signIn));
  const heard = mallory.page.evaluate(async () => {
    let text = "";
    const { body } = await fetch("/api/v1/stream?after=0");
    for await (const piece of body.pipeThrough(new TextDecoderStream())) {
      text += piece;
      if (text.includes("acme/blog")) return text;
    }
  });

  const evidence = alice.page.getByRole("region", { name: "Evidence" });
  await evidence.getByText("Tests passed").waitFor();
  await evidence.getByRole("button", { name: "src/greeting-1.txt:1" }).click();
  await alice.page.locator(".diff-line + .diff-widget").getByText(FINDING.text).waitFor();
  await alice.type("Remarks", "Good enough for me");
  await alice.see("Ready to merge?");
  await alice.press("Approve");
  await bob.page.getByRole("heading", { name: "Still needed: 1 approval, from bob" }).waitFor();
  expect((await it.show()).currentNode).toBe("sign-off");
  await until(async () => (await alice.page.title()).startsWith(it.ref));
  expect(await bob.page.title()).toMatch(/^\(1\)/);
  expect(await bob.page.getByText(/^(Health|Force…|New ticket)$/).count()).toBe(0);
  await inspect(bob.page, "quorum");

  await mallory.see("This could not be read");
  expect(await askEveryRoute(url, mallory.cookie, it.ref)).toEqual(
    await askEveryRoute(url, mallory.cookie, "gitea:acme/nothing#7"),
  );

  await bob.press("Approve");
  await bob.seeStatus("Complete");
  await bob.see("The pull request is still open.");
  await bob.open("Thread");
  await bob.see("Good enough for me");
  expect(await bob.page.getByText("Good enough for me").count(), "a comment shows once").toBe(1);
  await repo.alice.merge((await it.pull()).number);
  await it.until(async () => (await it.events("pull.merged")).length);
  await bob.goTo("Stats");
  await bob.see("1 merged, 1 started");
  await inspect(bob.page, "stats");

  // A phase that is unticked on the forge stays unticked on the page.
  const post = await blog.alice.openIssue("Write a post");
  const workItem = `${blog.ref}#${post}`;
  await blog.alice.comment(post, "the-loop start");
  await loop.settled(workItem, "phase-selection");
  await alice.openItem(workItem);
  await alice.page.getByRole("checkbox", { name: /^tasks-breakdown/ }).uncheck();
  const checklist = (await blog.comments(post)).find(({ body }) => body.includes("[x] `brainstorming`"));
  await blog.alice.editComment(checklist.id, checklist.body.replace("[x] `brainstorming`", "[ ] `brainstorming`"));
  await alice.press("Execute");
  await alice.seeAlert("The checklist was changed on the ticket");
  expect(await alice.page.getByRole("checkbox", { name: /^brainstorming/ }).isChecked()).toBe(false);
  await alice.press("Execute");
  for (const node of ["brainstorming", "tasks-breakdown"]) await alice.seeNode(node, "skipped");

  expect(await heard).not.toContain("acme/shop");
  for (const view of ["Work", "Stats"]) {
    await mallory.goTo(view);
    await mallory.page.locator(".row, .table").getByText("acme/blog").first().waitFor();
    expect(await mallory.page.content()).not.toMatch(/acme\/shop|Greet the customer/);
  }

  await bob.press("Sign out");
  await bob.see("Sign in to the-loop");
  expect((await fetch(`${url}/api/v1/work-items`, { headers: { cookie: bob.cookie } })).status).toBe(401);
  for (const [address, said] of [
    [bob.callback.replace(/state=[^&]+/, "state=wrong"), "not begun in this browser"],
    [bob.callback, "did not confirm that sign-in"],
  ]) {
    await bob.page.context().addCookies([bob.attempt]);
    await bob.page.goto(address);
    await bob.seeAlert(said);
    expect(await bob.page.context().cookies(url)).toEqual([]);
  }
});
