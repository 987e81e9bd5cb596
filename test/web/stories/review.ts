import { expect, test } from "vitest";
import { until } from "../../support/scratch.js";
import { inspect } from "../browser.js";
import { dashboard } from "../dashboard.js";

const hundred = Array.from({ length: 100 }, (_, at) => `export const price${at} = ${at};\n`).join("");
const TESTS = String.raw`seq 5000; printf "\033[32mall green\033[0m\n"`;

test("the diff is read file by file, commented on by line, and never accepted unseen", async () => {
  const { agent, loop, page, you, arm } = await dashboard({
    files: {
      "src/old.js": hundred,
      "run.sh": "true\n",
      ".the-loop/harness-config.yaml": `commands: { test: '${TESTS}' }\n`,
    },
    rules: [
      { when: "Compare in constant time", write: { "src/auth.js": "export const same = timingSafeEqual;\n" } },
      {
        write: { "src/auth.js": "export function same(a, b) {\n  return a === b;\n}\n" },
        run: `seq -f 'package-%060g' 24000 > package.lock; chmod +x run.sh; ln -s src/auth.js latest
          mv src/old.js src/prices.js; echo 'export const free = 0;' >> src/prices.js`,
        say: `Added the check.\n\n${"A long report.\n\n".repeat(80)}`,
      },
    ],
  });
  const workItem = await arm("Check the password");
  await loop.settled(workItem, "review");
  await you.openItem(workItem);
  const file = (name) => page.locator(".file", { has: page.getByText(name, { exact: true }) });
  const heading = (name) => file(name).locator("summary").innerText();

  await file("src/auth.js").locator(".token.keyword").getByText("return").waitFor();
  expect(await heading("src/old.js → src/prices.js")).toMatch(/renamed\s+\+1$/);
  expect(await heading("run.sh")).toContain("plain file → executable");
  expect(await heading("latest")).toContain("symbolic link");
  const { y, height } = await you.button("Accept as done").boundingBox();
  expect(y + height, "a long request leaves the buttons in view").toBeLessThan(page.viewportSize().height);

  await file("src/auth.js").getByRole("button", { name: "Comment on line 2" }).click();
  await page.keyboard.type("Compare in constant time");
  await inspect(page, "review");
  await file("package.lock").locator("summary").click();
  await you.press("Show more lines (23,000 to go)");
  await file("package.lock")
    .getByText(/^package-0+2000$/)
    .waitFor();

  await you.open("Tests");
  const output = await page.getByRole("tabpanel").locator("pre").textContent();
  expect(output).toMatch(/^\[The start of the output is cut\.\][\d\n]+all green$/);

  await page.route(/\/changes/, (route) => route.abort());
  await you.press("Ask for more");
  await until(() => /src\/auth\.js:2\s+>?[\s>]*return a === b;[\s>]+Compare in/.test(agent.prompts().at(-1)));
  await you.seeAlert("so it cannot be accepted");
  expect(await page.getByText("return a === b").count()).toBe(0);
  expect(await you.button("Accept as done").isDisabled()).toBe(true);

  await page.unroute(/\/changes/);
  await you.press("Try again");
  await you.press("Since my last review");
  await until(async () => (await page.locator(".file-name").allTextContents()).includes("src/auth.js"));
  await file("src/auth.js").locator(".diff-code-delete").getByText("return").waitFor();
  expect(await file("package.lock").count()).toBe(0);
  await you.press("Accept as done");
  await you.seeStatus("Complete");
});

test("a summary, a note and a transcript show no marks or colour codes", async () => {
  const { loop, page, you, arm } = await dashboard({
    rules: [{ say: "QUESTION: Is `main` the **right** \u001b[31mbranch\u001b[0m?" }],
  });
  const workItem = await arm("Ask first");
  await loop.settled(workItem);
  await page.locator(".row-line").getByText("Is main the right branch?").waitFor();
  await you.openItem(workItem);
  await you.open("Transcript");
  await page.getByRole("log").getByText("Is main the right branch?").waitFor();
  expect(await page.locator("main").innerText()).not.toMatch(/\*\*|`|\[\d+m/);
});
