import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { SHOP, TICKET } from "../../../src/cli/demo/shop.js";
import { until } from "../../support/scratch.js";
import { inspect, PHONE } from "../browser.js";
import { dashboard } from "../dashboard.js";

test("a ticket goes from filing to complete through the page alone", async () => {
  const { box, dir, page, you } = await dashboard({ files: SHOP });
  await you.see("No work items yet");
  await inspect(page, "empty");

  await you.file(TICKET, "work-item");
  await page.getByRole("checkbox", { name: /^brainstorming/ }).uncheck();
  await inspect(page, "selection");
  await you.press("Execute");

  await you.seeNode("requirements-approval", "current");
  await you.seeNode("brainstorming", "skipped");
  await you.see("skipped by operator");
  await you.see("A subtotal of $50.00 or more ships for free.");
  await you.press("Skip…");
  await page.getByRole("checkbox", { name: "tasks-breakdown" }).check();
  await you.type("Reason", "Two lines need no task list");
  await inspect(page, "skip");
  await you.press("Skip");
  await you.seeNode("tasks-breakdown", "skipped");
  await you.type("Remarks", "Why fifty?");
  await you.press("Ask the agent");
  await page.getByRole("region", { name: "Needs you" }).getByText("I am a scripted agent").waitFor();
  await you.press("Approve");

  await you.seeNode("design-approval", "current");
  await page.getByRole("img", { name: "Diagram" }).waitFor();
  await inspect(page, "artifacts");
  await you.press("Approve");

  await you.seeNode("human-approval", "current");
  await page.getByRole("link", { name: /^Work/ }).click();
  const needsYou = page.getByRole("region", { name: "Needs you" });
  await needsYou.waitFor();
  await inspect(page, "list");
  await needsYou.getByRole("link", { name: TICKET.title }).click();
  await you.open("Transcript");
  const unread = await page.getByRole("log").evaluate((log) => log.scrollHeight - log.clientHeight - log.scrollTop);
  expect(unread, "the transcript opens at its end").toBeLessThan(2);
  for (const [tab, text] of Object.entries({
    Diff: "subtotal >= FREE_FROM",
    Thread: "Two lines need no task list",
    Transcript: "Edit src/shipping.js",
    Tests: "$50.00 ships for free",
    Cost: "unknown",
  })) {
    await you.open(tab);
    await page.getByRole("tabpanel").getByText(text).first().waitFor();
    await inspect(page, tab.toLowerCase());
  }
  box.git(dir, "checkout", "the-loop/issue-1");
  await you.press("Approve");

  await you.seeStatus("Complete");
  // A branch that is checked out is not moved.
  await you.see("git merge the-loop/issue-1-latest");
  await inspect(page, "complete");
  expect(box.git(dir, "show", "the-loop/issue-1:src/shipping.js")).toContain(">= FREE_FROM");

  await page.getByRole("link", { name: "Health" }).click();
  await you.see("without a sandbox");
  await inspect(page, "health");

  await you.goTo("Loops");
  await page.getByRole("link", { name: /^adhoc/ }).click();
  await you.seeNode("review", "pending");
  await inspect(page, "loops");
});

test("a person answers, holds, resumes and sends back a task, and watches it live", async () => {
  const { agent, page, you } = await dashboard({
    settings: { loops: { on: { plan: { repos: ["local:elsewhere"] }, ask: { repos: ["local:shop"] } } } },
    rules: [
      { when: "Say it twice", misbehave: "no-login", times: 1 },
      { when: "In French", times: 1, write: { "hi.txt": "bonjour\n" }, hold: "greeting", usage: { usd: 0.25 } },
      { times: 1, say: "QUESTION: In which language?" },
      { write: { "hi.txt": "bonjour bonjour\n" } },
    ],
  });
  await you.file({ title: "Add a greeting" }, "Not yet");
  await page.getByRole("radio", { name: /^ask/ }).waitFor();
  expect(await page.getByRole("radio", { name: /^plan/ }).count(), "a loop for other repositories").toBe(0);
  expect(await page.getByRole("radio", { name: /^review/ }).count(), "a loop for pull requests").toBe(0);
  await inspect(page, "unarmed");
  await you.press("Start");
  await you.type("Your answer", "In French");
  await inspect(page, "question");
  await you.press("Send answer");

  await page.getByRole("log").getByText("Write hi.txt").waitFor();
  await you.press("Pause");
  agent.letGo("greeting");
  await you.seeStatus("Paused");
  await you.press("Resume");
  await you.type("What else should be done?", "Say it twice");
  await you.see("$0.25");
  await you.press("Ask for more");

  await you.seeStatus("Escalated");
  await you.seeNode("work", "blocked");
  await inspect(page, "escalation");
  await you.press("Resume");
  await you.see("bonjour bonjour");
  await you.press("Accept as done");
  await you.seeStatus("Complete");
});

test("a person sets a goal, forces a move, requests changes and stops, in the deployment's own keywords", async () => {
  const keywords = { contribute: "robot join", stop: "robot halt", pause: "" };
  const { agent, page, you } = await dashboard({
    rules: [{ hold: "always" }],
    settings: { routing: { control: { keywords } } },
  });
  await you.file({ title: "Finish the export" }, "contribution");
  await page.getByRole("textbox", { name: "Goal" }).fill("Orders can be exported");
  await you.type("Success criteria", "A CSV file downloads\n- It has a header");
  await inspect(page, "goal");
  await you.press("Set the goal");
  await you.press("Execute");
  await you.seeNode("context-intake", "current");
  expect(await page.getByRole("button", { name: "Pause" }).count()).toBe(0);

  await you.press("Force…");
  await page.getByLabel("Move from context-intake to").selectOption("plan-approval");
  await you.type("Reason", "The plan is on paper");
  await you.press("Force");
  await you.seeNode("context-intake", "forced");
  await you.type("Remarks", "Write the plan down");
  await inspect(page, "forced");
  await you.press("Request changes");
  await you.seeNode("scoped-plan", "current");
  await until(() => agent.prompts().at(-1).includes("Write the plan down"));

  await you.press("Stop");
  await you.seeStatus("Stopped");
  await page.setViewportSize(PHONE);
  await you.open("Loop");
  await you.seeNode("goal-definition", "passed");
  await page.locator(".react-flow__edge.back").first().waitFor({ state: "attached" });
});

test("a script, link or image in a title, comment, artifact, diagram or transcript stays inert", async () => {
  const hits = [];
  const canary = createServer((request, response) => response.end(String(hits.push(request.url))));
  await once(canary.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void canary.close());
  const url = `http://127.0.0.1:${canary.address().port}`;
  const bait = (place) =>
    `${place} <script>window.ran=1</script><img src=x onerror="window.ran=1"> [link](${url}) ![image](${url}/i)`;
  const diagram = `flowchart LR\n A["<img src='${url}/d' onerror='window.ran=1'>"] --> B\n click B "${url}/b"`;
  const artifact = `${bait("Artifact")}\n\n[run](javascript:window.ran=1) <${url}>\n\n\`\`\`mermaid\n${diagram}\n\`\`\`\n`;
  const { page, you } = await dashboard({
    rules: [
      { times: 1, write: { "docs/specs/issue-1/notes.md": artifact }, say: bait("Report") },
      { write: { "again.txt": "" } },
    ],
  });

  async function isInert(text) {
    await page.locator("main").getByText(`${text} <script>window.ran=1</script>`).first().waitFor();
    const live = "main :is(script, iframe, object, a:not([href^='#/']), img:not([src='/icon.svg'], .diagram > img))";
    expect(await page.locator(live).count(), text).toBe(0);
  }

  await you.file({ title: bait("Title"), body: bait("Body") }, "Not yet");
  await isInert("Body");
  await you.press("Start");
  await you.type("What else should be done?", bait("Comment"));
  await you.press("Ask for more");
  await you.see("again.txt");
  await you.seeStatus("Waiting");
  for (const [tab, text] of Object.entries({ Thread: "Comment", Transcript: "Report", Artifacts: "Artifact" })) {
    await you.open(tab);
    await isInert(text);
  }
  const drawn = page.getByRole("img", { name: "Diagram" });
  await until(() => drawn.evaluate((image) => image.naturalWidth > 0));
  const { width, height } = await drawn.boundingBox();
  await drawn.click({ position: { x: width - 40, y: height / 2 } });
  await page.getByRole("link", { name: /^Work/ }).click();
  await page.getByRole("heading", { name: "Work items" }).waitFor();
  await isInert("Title");

  expect(await page.evaluate("window.ran")).toBeUndefined();
  expect(hits).toEqual([]);
});
