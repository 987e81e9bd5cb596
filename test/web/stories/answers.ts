import { expect, test } from "vitest";
import { GOAL } from "../../scenarios/forge/stage.js";
import { goodWork } from "../../scenarios/forge/work.js";
import { until } from "../../support/scratch.js";
import { inspect, visit } from "../browser.js";
import { dashboard, personAt } from "../dashboard.js";

const FOLDER = "docs/specs/issue-1";
const work = goodWork(FOLDER, "src/greeting.txt");
const atEachNode = Object.entries(work).map(([node, rule]) => ({ when: `\nnode: ${node}\n`, ...rule }));
const CHANGED = "This changed while you had it open";

test("a plan that was never shown cannot be approved, though the commit is the same", async () => {
  const plan = `${FOLDER}/contribution.md`;
  const second = { [plan]: `${work["scoped-plan"].write[plan]}\nAlso drop the orders table.\n` };
  const { agent, loop, link, page, you, arm } = await dashboard({
    rules: [{ when: ["\nnode: scoped-plan\n", "Too vague"], write: second }, ...atEachNode],
  });
  const workItem = await arm("Finish the export", `the-loop contribute\n${GOAL}`);
  await you.openItem(workItem);
  await you.press("Execute");
  const first = await loop.settled(workItem, "plan-approval");

  const otherPage = await visit(link);
  const other = personAt(otherPage);
  await other.openItem(workItem);
  await until(() => other.button("Approve").isEnabled());
  await other.hideTab(true);

  await you.type("Remarks", "Too vague");
  await you.press("Request changes");
  await you.see("Also drop the orders table");
  expect(await page.evaluate("document.activeElement.id"), "the focus stays by the answer").toBe("action-panel");
  expect(await page.getByText(CHANGED).count(), "one's own answer is no surprise").toBe(0);
  expect((await loop.settled(workItem)).commit).toBe(first.commit);

  const [refused] = await Promise.all([otherPage.waitForResponse(/answers$/), other.press("Approve")]);
  expect(refused.status()).toBe(409);
  await other.hideTab(false);
  await other.seeAlert(CHANGED);
  expect(await other.button("Approve").isDisabled()).toBe(true);
  await inspect(otherPage, "moved");

  await other.press("I have looked");
  await other.type("Remarks", "Please change the title when you get there");
  await other.press("Approve");
  await until(() => agent.prompts().some((prompt) => /node: implementation\n.*Please change the title/s.test(prompt)));
});

test("a remark decides nothing, and a button means what it says whatever is typed", async () => {
  const { agent, loop, you, arm } = await dashboard({
    rules: [{ times: 1, write: { "hi.txt": "hi\n" }, hold: "first" }, { run: "echo more >> hi.txt" }],
  });
  const workItem = await arm("Add a greeting");
  const asksAgain = async ({ request }) => {
    const item = await loop.reaches(workItem, (now) => now.settled && now.request !== request);
    expect([item.status, item.currentNode]).toEqual(["waiting", "review"]);
    return item;
  };
  await you.openItem(workItem);
  await you.see("Write hi.txt");
  await you.hideTab(true);
  await you.type("Comment", "Looks good, thanks");
  agent.letGo("first");
  let item = await loop.settled(workItem, "review");
  await you.press("Comment");
  item = await asksAgain(item);
  await you.hideTab(false);

  await loop.client.comment({ workItem, body: "the-loop pause" });
  await you.seeStatus("Paused");
  await you.type("Comment", "Looks good, thanks again");
  await you.press("Comment");
  await you.press("Resume");
  item = await asksAgain(item);

  await you.type("What else should be done?", "Looks good");
  await you.press("Ask for more");
  await asksAgain(item);
  await you.type("What else should be done?", "No, not yet: do not merge");
  await you.press("Accept as done");
  await you.seeStatus("Complete");
});

test("a half-written remark and an open dialog are warned when the item moves on, and a draft is kept", async () => {
  const { loop, page, you, arm } = await dashboard({ rules: atEachNode });
  const workItem = await arm("Greet the customer", "the-loop start");
  const approveElsewhere = (node) =>
    loop.settled(workItem, node).then(({ request }) => loop.client.answer({ workItem, request, verdict: "approved" }));
  await you.openItem(workItem);
  for (const name of [/^brainstorming/, /^design /]) await page.getByRole("checkbox", { name }).uncheck();
  await you.press("Execute");
  await you.seeNode("requirements-approval", "current");
  await you.type("Remarks", "Fine by me, though");

  await you.goTo("Health");
  await you.see("Spent today");
  await page.goBack();
  expect(await page.getByLabel("Remarks").inputValue()).toBe("Fine by me, though");

  await approveElsewhere("requirements-approval");
  await you.seeAlert("from requirements-approval to design-approval");
  await you.see("Approve the testing plan, or request changes");
  await page.reload();
  await you.seeAlert(CHANGED);
  expect(await you.button("Approve").isDisabled()).toBe(true);
  await you.press("I have looked");

  await you.press("Force…");
  await you.type("Reason", "In a hurry");
  await you.hideTab(true);
  await approveElsewhere("design-approval");
  await loop.settled(workItem, "human-approval");
  await you.press("Force");
  await page.getByRole("dialog").getByText(CHANGED).waitFor();
  expect(await you.button("Force").isDisabled()).toBe(true);
  expect((await loop.client.show({ workItem })).currentNode).toBe("human-approval");
});

test("an answer that was lost, or a double click, does nothing twice", async () => {
  const { box, loop, page, you } = await dashboard({ rules: [{ hold: "always" }] });
  box.repo(undefined, "home/stall");
  await page.route(
    "**/api/v1/work-items",
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
  await page.getByRole("link", { name: "New ticket" }).click();
  await you.type("Title", "Only once");
  await you.type("Repository", "~/stall");
  await page.getByRole("radio", { name: "Not yet" }).check();
  await you.press("File ticket");
  await you.seeAlert("did not answer");
  await you.press("File ticket");
  await you.button("Start").dblclick();
  await you.seeStatus("Working");

  const { items } = await loop.client.list();
  expect(items.map(({ ref }) => ref)).toEqual(["local:stall#1"]);
  const { comments } = await loop.client.show({ workItem: "local:stall#1" });
  expect(comments.filter(({ own }) => !own).map(({ body }) => body)).toEqual(["the-loop do"]);

  await loop.client.create({ dir: `${box.root}/shop`, title: "Elsewhere" });
  await page.getByRole("link", { name: "New ticket" }).click();
  expect(await page.getByRole("combobox", { name: "Repository" }).inputValue()).toBe("~/stall");
});
