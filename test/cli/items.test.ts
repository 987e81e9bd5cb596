import { expect, test } from "vitest";
import { theLoop } from "../support/daemon.js";
import { scratch, until, write } from "../support/scratch.js";

const ITEM_KEYS = ["ref", "workItem", "title", "loop", "currentNode", "status", "branch", "pullRequest", "usage"];

test("a ticket is filed, shown and spoken on with no daemon", async () => {
  const box = scratch();
  const cwd = box.repo();
  const { cli, json } = theLoop(box);
  write(box.root, { "body.md": "\uFEFFMake it **dark**.\r\n" });
  const filed = await json(["new", "Dark \u001b[2J theme", "--body-file", "body.md", "--repo", cwd]);
  expect(filed).toEqual({ ref: "local:shop#1", workItem: "issue-1" });

  await cli(["comment", "#1", "-"], { cwd, input: "the-loop start" });
  await cli(["comment", "issue-1", "- [ ] design"], { cwd });
  const item = await json(["show", filed.ref]);
  expect(Object.keys(item)).toEqual([...ITEM_KEYS, "request", "verdicts", "evidence", "comments"]);
  expect(item).toMatchObject({ status: "waiting", currentNode: "phase-selection" });
  expect(item.comments.findLast(({ own }) => !own).body).toBe("- [ ] design");

  const { stdout } = await cli(["show", "1"], { cwd });
  expect(stdout).toContain("Make it dark.");
  expect(stdout).not.toMatch(/<!--|[^\P{Cc}\n]/u);
  expect(await cli(["show", "2"], { cwd })).toMatchObject({ code: 2, stdout: "" });
});

test("through a daemon, list pages to the end and events follows", async () => {
  const box = scratch();
  const [dir, other] = [box.repo(), box.repo(undefined, "other")];
  const { client, json, launch, start } = theLoop(box);
  await start();
  await Promise.all(Array.from({ length: 101 }, (_, n) => client.create({ dir, title: `Ticket ${n}` })));
  const { ref } = await client.create({ dir: other, title: "Elsewhere" });

  const items = await json(["list"]);
  expect(items).toHaveLength(102);
  expect(Object.keys(items[0])).toEqual(ITEM_KEYS);
  expect(await json(["list", "--repo", other])).toMatchObject([{ ref }]);

  const following = launch(["events", ref, "--follow", "--format", "json"]);
  await json(["comment", ref, "the-loop start", "--wait"]);
  const journal = await json(["events", ref]);
  expect(journal.map(({ type }) => type)).toContain("graph.started");
  await until(() => following.stdout.split("\n").length > journal.length);
  following.child.kill("SIGINT");
  expect((await following.done).stdout.trim().split("\n").map(JSON.parse)).toEqual(journal);
});
