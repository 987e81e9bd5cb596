import { expect, test } from "vitest";
import { formatRef, parseRef, threadOf, workItemId } from "../../src/process/ref.js";

test.each([
  ["github:acme/shop#12", 12, "issue-12"],
  ["gitea:acme/shop#12/pr-34", 34, "issue-12"],
  ["local:shop#12/pr-34", 12, "issue-12"],
  ["gitlab:acme/platform/shop#7", 7, "issue-7"],
  ["gitlab:acme/platform/shop!7", "!7", "pr-7"],
  ["gitlab:acme/platform/shop#7/pr-7", "!7", "issue-7"],
  ["jira:SHOP_2-12", 12, "SHOP_2-12"],
  ["linear:ENG-12/pr-12", "!12", "ENG-12"],
])("%s is discussed on the thread %j, and has the folder %s", (text, thread, folder) => {
  const ref = parseRef(text);
  expect([formatRef(ref.repo, ref.thread, ref.pull), threadOf(ref), workItemId(text)]).toEqual([text, thread, folder]);
});

test.each([
  "github:acme/shop!7",
  "gitlab:acme/shop!7/pr-8",
  "jira:SHOP#12",
  "jira:shop-12",
  "other:acme/shop#1",
  "SHOP-12",
])("%s is no ref", (text) => expect(parseRef(text)).toBeNull());
