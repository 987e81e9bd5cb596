import { once } from "node:events";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { which } from "../../../src/workspace/sandbox/environment.js";
import { startGitHub } from "../../support/github/index.js";
import { scratch, until } from "../../support/scratch.js";
import { inspect, PHONE } from "../browser.js";
import { dashboard } from "../dashboard.js";

test("the page is back in step after the daemon restarts, and keeps what was typed", async () => {
  const { startAgain, loop, page, you } = await dashboard({ rules: [{ write: { "hi.txt": "hello\n" } }] });
  await you.file({ title: "Add a greeting" }, "adhoc");
  await you.type("What else should be done?", "Say it twice");

  await loop.kill();
  await you.see("The daemon is not answering");
  await you.press("Ask for more");
  await you.see("The daemon did not answer");
  await inspect(page, "offline");
  expect(await page.getByLabel("What else should be done?").inputValue()).toBe("Say it twice");
  await loop.cli(["comment", "local:shop#1", "the-loop pause"]);

  await startAgain();
  await you.seeStatus("Paused");
  await page.getByText("The daemon is not answering").waitFor({ state: "detached" });
  await loop.client.comment({ workItem: "local:shop#1", body: "the-loop stop" });
  await you.seeStatus("Stopped");
});

test("a tab out of sight gives up its event stream, and catches up when it is shown", async () => {
  const { dir, loop, page, you } = await dashboard();
  const stream = (event) => page.waitForEvent(event, (exchange) => exchange.url().endsWith("/stream"));
  await loop.client.create({ dir, title: "Seen" });
  await you.see("Seen");

  await Promise.all([stream("requestfailed"), you.hideTab(true)]);
  await loop.client.create({ dir, title: "Missed" });
  await Promise.all([stream("response"), you.hideTab(false)]);
  await you.see("Missed");
});

test("a daemon that is suspended is said not to answer, on a phone too, and no old rows pass for new ones", async () => {
  const { dir, loop, page, you } = await dashboard();
  await loop.client.create({ dir, title: "Not complete" });
  await page.setViewportSize(PHONE);
  await you.see("Not complete");

  process.kill(loop.pid(), "SIGSTOP");
  await page.getByLabel("Status").selectOption("complete");
  await you.seeAlert("The daemon is not answering");
  await you.seeAlert("This could not be read");
  expect(await page.getByText(/Not complete|^Live$/).count()).toBe(0);

  process.kill(loop.pid(), "SIGCONT");
  await you.see("Nothing matches");
});

test("Health gives the cause, the next step and the next try, and a notification can be retried or dismissed", async () => {
  const hook = { status: 404, delivered: [] };
  const server = createServer(async (request, response) => {
    const { ref } = JSON.parse(Buffer.concat(await request.toArray()));
    if (hook.status === 200) hook.delivered.push(ref);
    response.writeHead(hook.status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const forge = await startGitHub();
  const repo = await forge.createRepo();
  const { loop, page, you, arm } = await dashboard({
    rules: [{ write: { "hi.txt": "hello\n" }, usage: { usd: 0.6 } }],
    settings: {
      ...{ repos: [repo.ref], trackers: forge.trackers, polling: { intervalSeconds: 0.5 } },
      ...{ limits: { usdPerDay: 1 }, notifications: { webhookUrlEnv: "HOOK" } },
    },
    env: { ...forge.env, HOOK: `http://127.0.0.1:${server.address().port}` },
  });
  for (const title of ["One", "Two"]) await loop.settled(await arm(title), "review");
  forge.outage(true);
  await until(async () => (await loop.client.health()).repos[0].error);

  await you.goTo("Health");
  const trouble = (title) => page.getByRole("alert").filter({ hasText: title }).innerText();
  expect(await trouble("Today's limit is spent")).toMatch(/\$1\.20 of \$1\.00.*Raise limits.usdPerDay.*Next try: in/s);
  expect(await trouble("github:acme/shop cannot be read")).toMatch(/503.*the-loop doctor.*Next try: in/s);
  await inspect(page, "health-unwell");

  hook.status = 200;
  const failure = (ref) => page.getByRole("listitem").filter({ hasText: ref });
  await failure("local:shop#1").getByRole("button", { name: "Retry" }).click();
  await failure("local:shop#2").getByRole("button", { name: "Dismiss" }).click();
  await you.see("No effect is failing");
  expect(hook.delivered).toEqual(["local:shop#1"]);
});

test("a sandbox that is removed from under a running daemon turns Health's banner", async () => {
  const box = scratch();
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  for (const program of ["bwrap", "git", "sh"]) symlinkSync(which(program, box.env), join(bin, program));
  const { page, you } = await dashboard({ box, settings: { sandbox: { kind: "bubblewrap" } }, env: { PATH: bin } });
  await you.goTo("Health");
  await you.see("All is well");

  rmSync(join(bin, "bwrap"));
  await page.reload();
  await you.seeAlert("The sandbox does not work");
  await you.seeAlert(/install/i);
  await page.getByRole("img", { name: "needs a look" }).waitFor();
});
