import { expect, test } from "vitest";
import { until } from "../../support/scratch.js";
import { inspect } from "../browser.js";
import { dashboard } from "../dashboard.js";

test("the list is paged, searched, filtered and counted, and Back returns to the same place", async () => {
  const { box, dir, loop, page, you, arm } = await dashboard({ rules: [{ say: "QUESTION: Which page?" }] });
  await loop.settled(await arm("Fix the login page bug"));
  for (let number = 2; number <= 52; number++) await loop.client.create({ dir, title: `Chore ${number}.` });
  await loop.client.create({ dir: box.repo(undefined, "blog"), title: "Post" });
  const rows = (...titles) =>
    until(async () => (await page.locator(".row strong").allTextContents()).join() === titles.join());
  const status = page.getByLabel("Status");

  await you.see("1–50 of 53");
  await page.getByRole("link", { name: "Chore 9." }).click({ trial: true });
  const top = await page.evaluate("scrollY");
  await page.getByRole("link", { name: "Chore 9." }).click();
  await you.see("Start the work");
  await page.goBack();
  await you.see("1–50 of 53");
  expect(top).toBeGreaterThan(1000);
  expect(await page.evaluate("[scrollY, document.activeElement.querySelector('strong').textContent]")).toEqual([
    top,
    "Chore 9.",
  ]);
  await page.getByRole("link", { name: "Next" }).click();
  await you.see("51–53 of 53");

  await page.keyboard.press("/");
  await page.keyboard.type("login bug");
  await rows("Fix the login page bug");
  await you.type("Search", "issue-12");
  await rows("Chore 12.");
  await you.type("Search", "");
  await status.selectOption({ label: "Needs me (1)" });
  await rows("Fix the login page bug");

  await page.getByLabel("Repository").selectOption("local:blog");
  await you.see("Nothing matches");
  expect(await status.locator("option").allTextContents()).toEqual(
    expect.arrayContaining(["Needs me (0)", "Not started (1)", "Waiting (0)"]),
  );

  await page.getByRole("link", { name: "New ticket" }).click();
  await you.type("Title", "Lost");
  await you.type("Repository", `${dir}/nowhere`);
  await you.press("File ticket");
  await you.seeAlert("nowhere");
  expect(await page.getByLabel("Title").inputValue()).toBe("Lost");
  await inspect(page, "new");

  await you.openItem("local:shop#999");
  await you.see("This could not be read");
});

test("the token leaves the address bar, outlasts a reload and an old link, and takes its data along when it goes", async () => {
  const { loop, page, you, arm } = await dashboard({ rules: [{ say: "QUESTION: Why?" }] });
  await you.see("No work items yet");
  expect(page.url()).toBe(`${loop.url()}/#/`);
  await you.openItem(await arm("Secret"));
  await until(async () => (await page.title()) === "(1) local:shop#1 · the-loop");

  const second = await page.context().newPage();
  await second.goto(`${loop.url()}/#token=out-of-date`);
  await second.getByRole("alert").getByText("You are still signed in").waitFor();
  await second.getByText("Secret").waitFor();
  await page.reload();
  await you.type("Your answer", "A draft");
  await you.press("Sign out");
  await second.getByText("Sign in to the-loop").waitFor();
  expect([await page.title(), await second.title()]).toEqual(["the-loop", "the-loop"]);
  expect(await page.evaluate("sessionStorage.length")).toBe(0);

  await you.type("Link or token", "wrong");
  await you.press("Sign in");
  await you.seeAlert("did not accept that token");
  await inspect(page, "signed-out");
  await you.type("Link or token", `${loop.url()}/#token=${loop.token().trim()}`);
  await you.press("Sign in");
  await you.see("Secret");
});
