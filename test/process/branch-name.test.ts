import { expect, test } from "vitest";
import { branchName } from "../../src/process/branch-name.js";
import { newItem } from "../../src/process/state/item.js";

test.each([
  ["Don't crash on `../x.lock` (again!)", "agent/12-dont-crash-on-x-lock-again"],
  ["Résumé upload", "agent/12-resume-upload"],
  ["修正", "agent/12-ticket"],
  ["Keep the cart after a sign-in on another device", "agent/12-keep-the-cart-after-a-sign-in-on-another"],
  ["a".repeat(300), `agent/12-${"a".repeat(40)}`],
])("the title %j gives the branch %s", (title, name) => {
  const item = { ...newItem("github:acme/shop#12"), ticket: { title } };
  expect(branchName(item, { workflow: { branch: "agent/{number}-{slug}" } })).toBe(name);
});

test("a ticket's key is in its branch", () => {
  const named = (branch?) =>
    branchName({ ...newItem("jira:SHOP-12"), ticket: { title: "Greet" } }, { workflow: { branch } });
  expect([named(), named("{number}-{slug}")]).toEqual(["the-loop/SHOP-12", "SHOP-12-greet"]);
});
