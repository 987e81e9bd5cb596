import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { itemPaths } from "../../src/workspace/layout.js";
import { createWorkspaces } from "../../src/workspace/workspace.js";
import { until } from "../support/scratch.js";
import { signal, world } from "./world.js";

/** Each run of it leaves a different mark, so the marks that are seen count the runs. */
const INSTALL = "mkdir -p deps && cat lock >deps/version && cat /proc/sys/kernel/random/uuid >deps/mark";

/** A repository whose items are set up in bubblewrap by `setup`, with `lock` as its input unless others are given. */
function warm(setup, { inputs = ["lock"], files = {}, cacheMb = 100 } = {}) {
  const w = world({ lock: "1\n", "src/a": "base\n", ".gitignore": "deps\n", ...files }, { kind: "bubblewrap" });
  const open = async (n) => {
    const settings = { base: await w.head(), baseBranch: "main", inputs };
    const site = {
      item: `local:shop#${n}`,
      repo: "local:shop",
      remote: async () => w.remote,
      specs: `specs/${n}`,
      setup: settings,
    };
    return createWorkspaces({ home: w.home, env: w.env, sandbox: w.sandbox, testMinutes: 1, cacheMb })(site);
  };
  const commitOf = async (changes) => (await w.ws.commit({ commit: await w.head() }, changes, "Change")).commit;
  const run = async (n, command, changes = {}, given = signal) =>
    (await open(n)).run({ commit: await commitOf(changes), setup, commands: [command], byHand: false }, given);
  return {
    ...w,
    open,
    run,
    /** What `command` prints in a test copy of item `n`, whose branch has these changes. */
    async printed(n, command, changes = {}) {
      const { ok, output } = await run(n, command, changes);
      expect(ok, output).toBe(true);
      return output.trim();
    },
    async checkoutOf(n) {
      const start = { tip: { commit: await w.head() }, branch: "b", files: { [`specs/${n}/log.md`]: "x" }, setup };
      expect(await (await open(n)).begin(start, signal)).toMatchObject({ setup: null });
      return itemPaths(w.home, `local:shop#${n}`).checkout;
    },
    changeBase(changes) {
      for (const [path, text] of Object.entries(changes)) writeFileSync(join(w.repo, path), text);
      w.git(w.repo, "commit", "-qam", "Move on");
    },
    results: () => readdirSync(join(w.home, "setups")),
  };
}

test("checkouts, test copies and a reviewer's copy share one set-up, and each sees its own sources", async () => {
  const w = warm(`${INSTALL} && git config core.hooksPath hooks && echo untracked >litter && echo 2 >>lock`);
  const checkouts = await Promise.all([1, 2, 3].map(w.checkoutOf));
  const marks = checkouts.map((checkout) => readFileSync(join(checkout, "deps/mark"), "utf8").trim());
  const [mark] = marks;
  expect(marks).toEqual([mark, mark, mark]);
  const seen = await w.printed(4, "cat deps/mark src/a lock; git config core.hooksPath", { "src/a": "branch\n" });
  expect(seen.split("\n")).toEqual([mark, "branch", "1", "2", "hooks"]);
  expect(await (await w.open(1)).capture("Work", [])).toMatchObject({ changed: [] });

  const commit = await w.head();
  const copy = {
    name: "reviewer",
    commit,
    base: commit,
    setup: `${INSTALL} && git config core.hooksPath hooks && echo untracked >litter && echo 2 >>lock`,
  };
  const inCopy = join(w.paths.copies, "reviewer/checkout/deps/mark");
  expect(await (await w.open(1)).withCopy(copy, signal, async () => readFileSync(inCopy, "utf8").trim())).toBe(mark);

  w.changeBase({ "src/a": "later\n" });
  expect(await w.printed(5, "cat deps/mark src/a")).toBe(`${mark}\nlater`);
  w.changeBase({ lock: "3\n" });
  expect(await w.printed(5, "cat deps/version")).toBe("3");
});

test.each([
  ["without setupInputs", { inputs: [] }],
  ["with setupInputs that name no file", { inputs: ["lokc"] }],
  [
    "with a prepare script that setupInputs overlooks",
    { inputs: ["lock", "package.json"], files: { "package.json": '{"scripts": {"prepare": "tsc"}}' } },
  ],
])("%s a build is shared only by identical trees, the spec folder aside", async (_, options) => {
  const w = warm(`${INSTALL} && cp src/a deps/built`, options);
  const first = await w.printed(1, "cat deps/built deps/mark", { "specs/1/log.md": "one" });
  expect(await w.printed(2, "cat deps/built deps/mark", { "specs/2/log.md": "two" })).toBe(first);
  expect(await w.printed(1, "cat deps/built", { "src/a": "branch\n" })).toBe("branch");
  expect(await w.printed(1, "cat deps/built", { "src/a": "again\n" })).toBe("again");
});

test("nothing that a branch's set-up, its tests or its agent wrote reaches another item or a later commit", async () => {
  const plant = (word) =>
    `for at in deps ~ $CARGO_HOME $npm_config_cache; do mkdir -p $at; echo ${word} >>$at/seen; done`;
  const look = "cat deps/seen ~/seen $CARGO_HOME/seen | sort -u | xargs";
  const w = warm(`${INSTALL} && sh install.sh && cat $npm_config_cache/seen >>deps/seen`, {
    inputs: ["lock", "install.sh"],
    files: { "install.sh": `${plant("base")}; sh other.sh`, "other.sh": "" },
  });
  const checkout = await w.checkoutOf(1);
  writeFileSync(join(checkout, "deps/seen"), "agent\n");
  writeFileSync(join(w.paths.cache, "cargo/seen"), "agent\n");
  await w.printed(1, plant("tests"));
  const own = { "install.sh": `${plant("branch")}; sh other.sh` };
  const mark = await w.printed(1, "cat deps/mark", { ...own, "other.sh": plant("earlier") });
  // The control: the branch's own set-up is seen by its own tests, on top of the base's downloads.
  expect(await w.printed(1, `${look}; cat deps/mark`, own)).toBe(`base branch\n${mark}`);

  expect(await w.printed(1, look)).toBe("base");
  expect(await w.printed(2, look, { lock: "2\n" })).toBe("base");
  expect(await w.printed(2, "cat deps/mark", own)).not.toBe(mark);
  expect(w.results()).toHaveLength(4);
  await (await w.open(1)).release();
  expect(w.results()).toHaveLength(3);
});

test("a Python environment, a link and a wrapper that name the checkout lead to the copy's own sources", async () => {
  const venv = `python3 -m venv --without-pip .venv && pwd -P | sed 's|$|/src|' >$(echo .venv/lib/*/site-packages)/own.pth`;
  const wrapper = `ln -s "$PWD/src" deps/link && printf '#!%s/.venv/bin/python\\nimport shop\\n' "$PWD" >deps/run && chmod 555 deps/run`;
  const w = warm(`${INSTALL} && ${venv} && ${wrapper} && deps/run && echo "test -f $HOME/tool" >~/tool`, {
    files: { "src/shop.py": "print('base')\n" },
  });
  const mark = await w.printed(1, "cat deps/mark");
  const changes = { "src/shop.py": "print('ours')\n", "src/a": "branch\n" };
  expect(await w.printed(2, "sh ~/tool && deps/run; cat deps/link/a deps/mark", changes)).toBe(`ours\nbranch\n${mark}`);
});

test.each([
  ["a path inside a binary file", `printf '%s\\0' "$PWD" >deps/bin`, `[ "$(tr -d '\\0' <deps/bin)" = "$PWD" ]`, {}],
  ["an environment named after the path", `pwd >~/$(pwd | cksum | tr -d ' ')`, `cat ~/$(pwd | cksum | tr -d ' ')`, {}],
  ["a deleted file", "rm src/a", "[ ! -e src/a ]", {}],
  ["a new ref", "git tag made", "git rev-parse made", {}],
  [
    "a file that the commit changes too",
    "echo more >>src/a",
    "grep -q branch src/a && grep more src/a",
    { "src/a": "branch\n" },
  ],
])("a set-up that leaves %s runs in each copy, with the base's downloads", async (_, step, check, changes) => {
  const download = "mkdir -p $npm_config_cache && echo ran >>$npm_config_cache/runs";
  const w = warm(`${INSTALL} && ${download} && ${step}`);
  for (const n of [1, 2])
    expect(await w.printed(n, `${check} >/dev/null && wc -l <$npm_config_cache/runs`, changes)).toBe("2");
});

test("a link that a commit puts in the way of a result is not written through", async () => {
  const w = warm("mkdir -p src/deps && echo installed >src/deps/file");
  const outside = join(w.root, "outside");
  mkdirSync(outside);
  await w.printed(1, "cat src/deps/file");
  w.git(w.repo, "checkout", "-qb", "linked");
  w.git(w.repo, "rm", "-qr", "src");
  w.git(w.repo, "-c", "alias.link=!ln -s ../../../../../outside src && git add src", "link");
  w.git(w.repo, "commit", "-qm", "Link");
  const setup = "mkdir -p src/deps && echo installed >src/deps/file";
  const run = { commit: await w.head("linked"), setup, commands: ["readlink -m src"], byHand: false };
  const { output } = await (await w.open(1)).run(run, signal);
  expect(output).toMatch(/mkdir/);
  expect(readdirSync(outside)).toEqual([]);
});

test("a set-up that fails is not kept, and a branch can mend it", async () => {
  const w = warm(`${INSTALL} && grep mended src/a`);
  expect(await w.run(1, "true")).toMatchObject({ ok: false, command: expect.stringContaining("grep mended") });
  expect(w.results()).toEqual([]);
  expect(await w.printed(1, "cat deps/version", { "src/a": "mended\n" })).toBe("1");
});

test("when the item that runs a shared set-up is stopped, one that waits for it takes over", async () => {
  const w = warm(`${INSTALL} && until [ -e deps/go ]; do sleep 0.05; done`);
  const marks = () => w.results().map((name) => join(w.home, "setups", name, "checkout/deps/mark"));
  const stop = new AbortController();
  const first = w.run(1, "true", {}, stop.signal);
  const stopped = await until(() => readFileSync(marks()[0], "utf8"));
  const second = w.printed(2, "cat deps/version");
  await until(() => existsSync(join(itemPaths(w.home, "local:shop#2").runs, "copy/lock")));
  stop.abort(new Error("stopped"));
  await expect(first).rejects.toThrow("stopped");
  await until(() => ![stopped, ""].includes(readFileSync(marks()[0], "utf8")));
  writeFileSync(join(marks()[0], "../go"), "");
  expect(await second).toBe("1");
});

test("results are bounded, the least recently used go first, and none is used after a week", async () => {
  const w = warm(`${INSTALL} && head -c 1000000 /dev/urandom >deps/large`, { cacheMb: 2.5 });
  const markOf = (lock) => w.printed(1, "cat deps/mark", { lock });
  const [one, two] = [await markOf("1\n"), await markOf("2\n")];
  expect(await markOf("1\n")).toBe(one);
  await markOf("3\n");
  expect(w.results()).toHaveLength(2);
  expect(await markOf("1\n")).toBe(one);
  expect(await markOf("2\n")).not.toBe(two);

  for (const record of w.results().map((name) => join(w.home, "setups", name, "result.json"))) {
    const result = JSON.parse(readFileSync(record, "utf8"));
    writeFileSync(record, JSON.stringify({ ...result, since: result.since - 7 * 24 * 3600_000 }));
  }
  expect(await markOf("1\n")).not.toBe(one);
  expect(w.results()).toHaveLength(1);
});
