import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/scratch.js";
import { signal, world } from "./world.js";

test("a turn's work becomes one commit with the laid files, and capturing again gives the same tip", async () => {
  const w = world();
  const base = await w.head();
  expect(await w.capture()).toBeNull();
  await w.begin({ files: { "spec/state.json": "1" } });
  expect(await w.capture()).toEqual({ tip: { commit: base }, changed: [], refused: [], ignored: [], unresolved: [] });
  await w.begin({ files: { "spec/state.json": "2" } });
  w.edit({ "a.txt": "two\n", "修正/b c.txt": "new\n" });
  const first = await w.capture();
  expect(first.changed).toEqual(["a.txt", "修正/b c.txt"]);
  expect(w.inMirror("log", "-1", "--format=%P|%an|%s", first.tip.commit)).toBe(`${base}|Operator|Do the work`);
  expect(w.inMirror("show", `${first.tip.commit}:spec/state.json`)).toBe("2");
  expect(await w.capture()).toEqual(first);

  w.edit({ "late.txt": "by a person\n" });
  const { tip } = await w.capture();
  expect(w.inMirror("rev-parse", `${tip.commit}^`)).toBe(first.tip.commit);
  await w.begin({ tip });
  expect(w.git(w.paths.checkout, "status", "--porcelain", "--branch")).toBe("## the-loop/issue-1");
  expect(w.git(w.paths.checkout, "rev-parse", "HEAD")).toBe(tip.commit);
  w.inMirror("fsck", "--strict");
});

test("edits that keep a file's size and fall within one second are all taken", async () => {
  const w = world({ "a.txt": "0" });
  await w.begin();
  for (const digit of "123456") {
    await w.capture();
    w.edit({ "a.txt": digit });
    expect(w.inMirror("show", `${(await w.capture()).tip.commit}:a.txt`)).toBe(digit);
  }
});

test("only the tree is taken, whatever was done to .git, and a wrecked .git is made again", async () => {
  const w = world();
  await w.begin();
  w.git(w.paths.checkout, "checkout", "--orphan", "other");
  w.commit(w.paths.checkout, { "b.txt": "committed\n" });
  w.git(w.paths.checkout, "update-index", "--assume-unchanged", "a.txt");
  w.edit({ "a.txt": "hidden\n", ".git/index.lock": "", ".git/config": "[broken" });
  writeFileSync(join(w.paths.privateGitDir, "index.lock"), "");
  writeFileSync(join(w.paths.privateGitDir, "index"), "torn");
  const { tip, changed } = await w.capture();
  expect(changed).toEqual(["a.txt", "b.txt"]);
  await w.begin({ tip });
  expect(w.git(w.paths.checkout, "log", "--format=%s")).toBe("Do the work\nBegin");
});

test("an interrupted turn keeps its work, in laid files too, also when the tip has moved", async () => {
  const w = world({ "a.txt": "1\n2\n3\n4\n5\n" });
  const files = { "spec/design.md": "template\n" };
  await w.begin({ files });
  w.edit({ "a.txt": "mine\n2\n3\n4\n5\n", "spec/design.md": "half done\n" });
  await w.begin({ files: { ...files, "spec/state.json": "1" } });
  w.commit(w.repo, { "a.txt": "1\n2\n3\n4\ntheirs\n" });
  await w.begin({ files });
  expect(["a.txt", "spec/design.md", "spec/state.json"].map(w.seen)).toEqual([
    "mine\n2\n3\n4\ntheirs\n",
    "half done\n",
    null,
  ]);
  expect((await w.capture()).changed).toEqual(["a.txt", "spec/design.md"]);
});

test("after a gate's commit the checkout moves to it, and keeps what a person left there", async () => {
  const w = world();
  await w.begin();
  w.edit({ "a.txt": "two\n" });
  const tip = await w.ws.commit((await w.capture()).tip, { "spec/state.json": "1" }, "Wait at the gate");
  w.edit({ "late.txt": "by a person\n" });
  await w.begin({ tip, files: { "spec/state.json": "2" } });
  expect(w.git(w.paths.checkout, "rev-parse", "HEAD")).toBe(tip.commit);
  expect(w.git(w.paths.checkout, "status", "--porcelain")).toBe("M spec/state.json\n?? late.txt");
  expect((await w.capture()).changed).toEqual(["late.txt"]);
});

test("an unrecorded capture that changed only a laid file is kept", async () => {
  const w = world();
  const files = { "spec/log.md": "laid\n" };
  await w.begin({ files });
  w.edit({ "spec/log.md": "laid\nreviewed\n" });
  await w.capture();
  await w.begin({ files });
  expect(w.seen("spec/log.md")).toBe("laid\nreviewed\n");
});

test("a capture that the engine never recorded is not lost, even with the checkout deleted", async () => {
  const w = world();
  await w.begin();
  w.edit({ "b.txt": "work\n" });
  await w.capture();
  await w.begin();
  expect((await w.capture()).changed).toEqual(["b.txt"]);
  rmSync(w.paths.checkout, { recursive: true });
  expect(await w.capture()).toBeNull();
  await w.begin();
  expect(["a.txt", "b.txt"].map(w.seen)).toEqual(["one\n", "work\n"]);
});

test("a checkout that was cut short half made is finished, not read as deletions", async () => {
  const w = world({ "a.txt": "one\n", "b.txt": "two\n" });
  const commit = await w.head();
  await w.begin();
  const record = JSON.parse(readFileSync(w.paths.checkoutState, "utf8"));
  const pending = { kind: "place", placement: { tree: record.begun.tree, commit } };
  writeFileSync(w.paths.checkoutState, JSON.stringify({ ...record, pending }));
  rmSync(w.paths.privateGitDir, { recursive: true });
  rmSync(join(w.paths.checkout, "b.txt"));
  w.edit({ "a.txt": "o" });
  expect(await w.capture()).toMatchObject({ tip: { commit }, changed: [] });
});

test("setup runs until it passes, and what it leaves is not the agent's change", async () => {
  const w = world({ "a.txt": "one\n", lock: "1\n" });
  const setup = "echo 2 >lock; mkdir -p gen; echo x >'gen/[a] *'; echo ran; test -f fixed";
  expect((await w.begin({ setup })).setup).toEqual({ ok: false, command: setup, output: "ran\n" });
  w.edit({ fixed: "", "gen/mine": "" });
  expect((await w.begin({ setup })).setup).toBeNull();
  expect((await w.begin({ setup: "false" })).setup).toBeNull();
  expect((await w.capture()).changed).toEqual(["fixed", "gen/mine"]);
});

test("what a stopped setup left is not work either", async () => {
  const w = world();
  const stop = new AbortController();
  const start = { tip: { commit: await w.head() }, branch: "b", files: {} };
  const setup = "mkdir deps; cd deps; touch $(seq 300) ../started; sleep 600";
  const begun = w.ws.begin({ ...start, setup }, stop.signal);
  await until(() => w.seen("started") !== null);
  stop.abort(new Error("stopped"));
  await expect(begun).rejects.toThrow("stopped");
  expect((await w.capture()).changed).toEqual([]);
});

test("line ends that git would normalise are nobody's change", async () => {
  const w = world({ "é a.txt": "one\r\n", "b.txt": "two\r\n" });
  writeFileSync(join(w.repo, ".gitattributes"), "*.txt text\n");
  w.git(w.repo, "add", ".gitattributes");
  w.git(w.repo, "commit", "-m", "Normalise");
  await w.begin();
  w.edit({ "b.txt": "three\r\n" });
  utimesSync(join(w.paths.checkout, "é a.txt"), 1, 1);
  expect((await w.capture()).changed).toEqual(["b.txt"]);
});

test("a guarded change is refused by name, and undone for the next turn", async () => {
  const w = world({ ".github/workflows/ci.yml": "ci\n" });
  await w.begin();
  w.edit({ ".github/workflows/ci.yml": "evil\n", ".The-Loop/con\nfig.yml": "x", ".github/CODEOWNERS": "x" });
  const { tip, refused, changed } = await w.capture();
  expect(changed).toEqual([".github/CODEOWNERS"]);
  expect(refused.map(({ path, why }) => `${why} ${path}`)).toEqual([
    "protected .The-Loop/con\nfig.yml",
    "protected .github/workflows/ci.yml",
  ]);
  await w.begin({ tip });
  expect([".github/workflows/ci.yml", ".The-Loop/con\nfig.yml"].map(w.seen)).toEqual(["ci\n", null]);
});

test("a link, file or folder in a guarded path's way is refused", async () => {
  const w = world({ ".github/workflows/ci.yml": "ci\n", "keep.yml": "k", "deep/x.pem": "p" });
  await w.begin();
  const at = (name) => join(w.paths.checkout, name);
  for (const name of [".github", "keep.yml", "deep"]) rmSync(at(name), { recursive: true });
  w.edit({ "evil/workflows/ci.yml": "evil", "keep.yml/x": "", deep: "" });
  symlinkSync("evil", at(".github"));
  symlinkSync("evil", at(".gitea"));
  const { tip, changed } = await w.capture([".github/workflows/**", ".gitea/workflows/**", "keep.yml", "**/*.pem"]);
  expect(changed).toEqual(["evil/workflows/ci.yml"]);
  expect(w.filesOf(tip.commit)).toEqual([
    ".github/workflows/ci.yml",
    "deep/x.pem",
    "evil/workflows/ci.yml",
    "keep.yml",
  ]);
  expect(w.filesOf((await w.capture([])).tip.commit)).toContain(".gitea");
});

test("a folder that the repository links to a guarded place is guarded", async () => {
  const w = world({ "ci/workflows/a.yml": "a" });
  symlinkSync("ci", join(w.repo, ".github"));
  w.commit(w.repo, {});
  await w.begin();
  w.edit({ "ci/workflows/a.yml": "evil" });
  expect((await w.capture()).refused).toEqual([{ path: "ci/workflows/a.yml", why: "protected" }]);
});

test("a merge's markers are reported until they are gone, and a guarded conflict takes the merged-in side", async () => {
  const ci = ".github/workflows/ci.yml";
  const w = world({ "a.txt": "one\n", [ci]: "0\n" });
  const ours = await w.ws.commit({ commit: await w.head() }, { "a.txt": "ours\n", [ci]: "ours\n" }, "Ours");
  w.commit(w.repo, { "a.txt": "theirs\n", [ci]: "theirs\n", ".the-loop/config.yml": "new\n" });
  const merge = await w.head();
  expect((await w.begin({ tip: ours, merge })).conflicts).toEqual([ci, "a.txt"]);
  const first = await w.capture();
  expect(first).toMatchObject({ unresolved: ["a.txt"], refused: [] });
  expect(w.inMirror("log", "-1", "--format=%P", first.tip.commit)).toBe(`${ours.commit} ${merge}`);
  expect((await w.begin({ tip: first.tip, merge })).conflicts).toEqual(["a.txt"]);
  w.edit({ "a.txt": "both\n" });
  const { tip, unresolved, refused } = await w.capture();
  expect([unresolved, refused]).toEqual([[], []]);
  expect(Object.values(await w.ws.read(tip.commit, [ci, ".the-loop/config.yml"]))).toEqual(["theirs\n", "new\n"]);
});

test("a folder kept aside is in the checkout and never on the branch", async () => {
  const w = world({ "a.txt": "one\n", ".gitignore": "specs\n" }, { aside: "specs/1" });
  const commit = await w.head();
  const planned = await w.ws.commit({ commit }, { "specs/1/plan.md": "plan" }, "Plan");
  expect(planned.commit).toBe(commit);
  await w.begin({ tip: planned });
  w.edit({ "specs/1/log.md": "log", "a.txt": "two\n" });
  const { tip } = await w.capture();
  expect(w.filesOf(tip.commit)).toEqual([".gitignore", "a.txt"]);
  expect(await w.ws.list(tip.aside, "specs/1")).toEqual(["specs/1/log.md", "specs/1/plan.md"]);
});

test("a submodule is seen by the agent and the tests, and a change to it is refused", async () => {
  const w = world();
  const lib = w.newRepo({ "lib.txt": "lib\n" }, "lib");
  w.git(w.repo, "-c", "protocol.file.allow=always", "submodule", "add", lib, "vendor/lib");
  w.commit(w.repo, {});
  rmSync(lib, { recursive: true });
  await w.begin();
  expect((await w.capture()).refused).toEqual([]);
  w.edit({ "vendor/lib/lib.txt": "edited\n", ".gitmodules": "" });
  mkdirSync(join(w.paths.checkout, "nested"));
  w.git(join(w.paths.checkout, "nested"), "init");
  const { tip, refused } = await w.capture();
  expect(refused).toEqual([".gitmodules", "vendor/lib", "nested"].map((path) => ({ path, why: "submodule" })));
  await w.begin({ tip });
  expect(w.seen("vendor/lib/lib.txt")).toBe("lib\n");
  const run = { commit: tip.commit, setup: null, commands: ["cat vendor/lib/lib.txt"], byHand: false };
  expect((await w.ws.run(run, signal)).output).toBe("lib\n");
});

test("a file name that is not UTF-8 survives", async () => {
  const w = world();
  await w.begin();
  writeFileSync(Buffer.concat([Buffer.from(`${w.paths.checkout}/caf`), Buffer.from([0xe9])]), "x");
  const { tip } = await w.capture();
  expect(w.inMirror("ls-tree", "--name-only", tip.commit)).toBe('a.txt\n"caf\\351"');
});

test("releasing deletes the checkout and keeps the commits and the transcript", async () => {
  const w = world();
  await w.begin();
  w.edit({ "b.txt": "work" });
  const { tip } = await w.capture();
  writeFileSync(w.paths.transcript, "{}");
  await w.ws.release();
  expect([w.paths.checkout, w.paths.cache, w.paths.transcript].map(existsSync)).toEqual([false, false, true]);
  w.inMirror("gc", "--quiet");
  expect(await w.ws.read(tip.commit, ["b.txt"])).toEqual({ "b.txt": "work" });
});

test("work that git's own checks reject stays out of the mirror, and in the checkout", async () => {
  const w = world();
  await w.begin();
  w.edit({ "b.txt": "work", ".gitmodules": '[submodule "../up"]\npath = up\n' });
  await expect(w.capture()).rejects.toThrow("disallowed submodule name");
  rmSync(join(w.paths.checkout, ".gitmodules"));
  expect((await w.capture()).changed).toEqual(["b.txt"]);
});
