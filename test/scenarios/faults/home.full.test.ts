import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { itemPaths } from "../../../src/workspace/layout.js";
import { theLoop } from "../../support/daemon.js";
import { scratch, until, write } from "../../support/scratch.js";
import { scriptedAgent } from "../../support/scripted-agent.js";
import { stage } from "../trust/stage.js";

/** The set-up writes a program that names the checkout, as a Python environment does. */
const files = {
  ".gitignore": "deps\n",
  ".the-loop/harness-config.yaml": `commands: { setup: 'mkdir deps && echo "cat $PWD/hi.txt" >deps/show' }\n`,
};
const rules = [
  {
    when: "Look again",
    run: "sh deps/show; git log --format=%s | tail -n 1; cat mine.txt",
    write: { "more.txt": "more\n" },
  },
  { write: { "hi.txt": "hello\n" } },
];

test("an item that has waited a day gives up its checkout and keeps its conversation, unless it holds unsaved work", async () => {
  const { repo, loop, arm } = await stage({ files, rules });
  const items = [await arm("Unsaved"), await arm("Recent"), await arm("Idle"), await arm("Visited")];
  const [unsaved, recent, idle, visited] = items;
  for (const item of items) await item.settled();
  await loop.stop();
  write(unsaved.paths.checkout, { "mine.txt": "by hand\n" });
  for (const item of items) {
    const then = new Date(Date.now() - (item === recent ? 23 : 25) * 3600_000);
    utimesSync(item.paths.checkoutState, then, then);
  }
  await loop.start();
  await until(() => [idle, visited].every(({ paths }) => !existsSync(paths.cache)));
  expect(items.map(({ paths }) => existsSync(paths.checkout))).toEqual([true, true, false, false]);

  expect((await idle.reply("Look again")).report).toMatch(/^hello\n.+\ncat: mine.txt: No such/);
  const [first, second] = idle.turns();
  expect(second.conversation).toBe(first.conversation);
  expect(await repo.file(idle.branch, "more.txt")).toBe("more\n");

  const { stdout } = await loop.cli(["attach", visited.ref], { input: "cat hi.txt; echo mine >mine.txt\n" });
  expect(stdout).toContain("hello");
  await visited.reply("the-loop resume");
  expect((await visited.reply("Look again")).report).toMatch(/^hello\n.+\nmine$/);
});

test("after the home folder is moved an item goes on, with its unsaved work and a new set-up", async () => {
  const { box, github, repo, loop, arm } = await stage({ files, rules });
  const item = await arm("Greet");
  await item.settled();
  await loop.stop();
  write(item.paths.checkout, { "mine.txt": "by hand\n" });
  const home = join(box.root, "moved");
  renameSync(box.home, home);
  const config = readFileSync(join(home, "cli-config.yaml"), "utf8");
  const moved = theLoop({ ...box, home, env: { ...box.env, THE_LOOP_HOME: home } }, {}, { env: github.envOf("bot") });
  write(home, { "cli-config.yaml": config });
  await moved.start();

  await repo.alice.comment(item.number, "Look again");
  const { report } = await moved.reaches(item.ref, ({ settled, report }) => settled && report.includes("hello"));
  expect(report).toMatch(/^hello\n.+\nby hand$/);
  expect(await repo.file(item.branch, "mine.txt")).toBe("by hand\n");
  await repo.alice.comment(item.number, "the-loop cleanup");
  await until(() => !existsSync(itemPaths(home, item.ref).checkout));
});

test("a store that is empty or gone beside existing items is refused, and says how to go on", async () => {
  const { box, loop, arm } = await stage();
  await (await arm("Greet")).settled();
  await loop.stop();
  const store = join(box.home, "store.db");
  truncateSync(store);
  expect(await loop.cli(["list"])).toMatchObject({ code: 1, stderr: expect.stringMatching(/is empty.*Restore/) });
  await expect(loop.start()).rejects.toThrow(/is empty/);
  expect(statSync(store).size).toBe(0);
  rmSync(store);
  expect((await loop.cli(["list"])).stderr).toMatch(/is missing.*move that folder away/);

  renameSync(join(box.home, "items"), join(box.root, "old-items"));
  expect(await loop.cli(["list"])).toMatchObject({ code: 0 });
});

test("a local ticket that takes a number which a restored store has forgotten inherits no checkout", async () => {
  const box = scratch();
  const dir = box.repo({ ".the-loop/harness-config.yaml": "commands: {}\n" });
  const { command } = scriptedAgent(box, [{ run: "ls", write: { "hi.txt": "hello\n" } }]);
  const loop = theLoop(box, { agents: { default: "scripted", define: { scripted: { command } } } });
  const [store, backup] = [join(box.home, "store.db"), join(box.root, "backup.db")];
  await loop.cli(["list"]);
  copyFileSync(store, backup);
  const { root, checkout, checkoutState } = itemPaths(box.home, "local:shop#1");
  await loop.cli(["run", "The first"], { cwd: dir });
  write(checkout, { "unsaved.txt": "of the first\n" });
  expect(existsSync(checkoutState)).toBe(true);

  copyFileSync(backup, store);
  await loop.cli(["run", "The second"], { cwd: dir });
  expect(readdirSync(join(root, ".."))).toHaveLength(1);
  expect(readdirSync(checkout)).toContain("hi.txt");
  expect(readdirSync(checkout)).not.toContain("unsaved.txt");
});
