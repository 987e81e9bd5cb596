import { without } from "../../reading/tests/lines.js";
import { type Called, followCalls, isShellScript } from "./calls.js";
import { type Change, type Files, fileName, folderOf, namesOf, parseManifest } from "./change.js";
import type { Blend } from "./facts.js";
import { LISTINGS, SETTINGS } from "./settings.js";

/** How a change touches what runs the tests. */
export interface RunnerChange {
  /** The scripts and settings that now run something else. */
  changed: { path: string; name?: string }[];
  /** What puts the base's scripts and settings back. */
  restore: Blend;
  /** Scripts that are left as the branch has them, since they only list its new files, its code among them. */
  kept: string[];
  /** The test command with every script that it comes to. */
  text: string;
}

/** What lets a script succeed although a test failed. */
const FORGIVES =
  /\|\|\s*(true|:|echo|exit 0)|\bexit(\s+0|\s*$)|\bset \+e|^\s*@?-|;\s*true|^trap |ignore|exclude|deselect|skip/;
/** The scripts that a package manager runs by itself when it installs. */
const LIFECYCLE = /^((pre|post)?install|(pre|post)?prepare|prepublish|dependencies)$/;
const TEST_TOOL = /test|assert|expect|jest|mocha|chai|^(ava|tap|tape|should)$/;

const TOOL_NAMES = "testify|gomega|gtest|googletest|unity|catch2?|assert|expect|vitest|jest|mocha|chai";
const VENDORED_TOOL = new RegExp(`^(vendor|third_party|node_modules)/(.*/)?(${TOOL_NAMES})/`, "i");
const PATCHED_TOOL = new RegExp(`(^|/)patches/@?(${TOOL_NAMES})\\b.*\\.patch$`);

const wordsOf = (line: string) => line.split(/[\s;]+/).filter(Boolean);
const stem = (path: string) => fileName(path).replace(/\.\w+$/, "");
const linesOf = (called: Called | undefined) => (called?.lines ?? []).map((line) => line.replace(/^ +|\s+$/g, ""));

/**
 * The lines that a script gained, if it only grew as it does when tests are added: its old lines are all there, perhaps
 * with the names of new files, and its new lines forgive no failure. Null if it changed in any other way.
 */
function growth(before: Called | undefined, after: Called | undefined, newFiles: string[]): string[] | null {
  const stems = new Set(newFiles.map(stem));
  const isNew = (word: string) => !word.startsWith("-") && stems.has(stem(word.replace(/["':]/g, "")));
  const oldWords = (line: string) =>
    wordsOf(line)
      .filter((word) => !isNew(word))
      .join(" ");
  const [lost, gained] = [without(linesOf(before), linesOf(after)), without(linesOf(after), linesOf(before))];
  if (without(lost, gained, oldWords).length > 0) return null;
  const mayBeAdded = (line: string) =>
    !FORGIVES.test(line) && (after?.kind === "file" || line.startsWith("\t") || wordsOf(line).some(isNew));
  const extended = without(gained, without(gained, lost, oldWords));
  const hidesNewFile = extended.some((line) => /ignore|exclude|deselect|skip|filter-out/.test(line));
  return !hidesNewFile && without(gained, lost, oldWords).every(mayBeAdded) ? gained : null;
}

export async function runnerChange(
  change: Change,
  command: string,
  isTest: (path: string) => boolean,
): Promise<RunnerChange> {
  const { files, base, head } = change;
  const touched = new Set(files.flatMap(namesOf));
  const added = files.filter(({ status }) => status === "added" || status === "renamed").map(({ path }) => path);
  const manifests = files.filter(({ path, status }) => fileName(path) === "package.json" && status !== "added");
  const packages = manifests.map(({ path }) => folderOf(path));
  const [before, after] = await Promise.all([
    followCalls(command, base, packages),
    followCalls(command, head, packages),
  ]);
  const text = [command, ...[...before.called.values()].map(({ name, lines }) => lines.join(name ? "&&" : "\n"))].join(
    "\n",
  );
  const changed: RunnerChange["changed"] = [];
  const [restored, kept] = [new Set<string>(), new Set<string>()];

  for (const key of new Set([...before.called.keys(), ...after.called.keys()])) {
    const [old, now] = [before.called.get(key), after.called.get(key)];
    const { kind, path, name } = (old ?? now) as Called;
    if (kind !== "package-script" && touched.has(path)) restored.add(path);
    // A file that is itself a test is judged as one, and a script that calls something else is the one that changed.
    const isTestItself =
      kind === "file" && isTest(path) && !(old && isShellScript(path, (await base.read(path)) ?? ""));
    if (isTestItself || (kind === "file" && !touched.has(path))) continue;
    const gained = old && now ? growth(old, now, kind === "package-script" ? added.filter(isTest) : added) : null;
    if (!gained) changed.push({ path, name });
    if (!gained || gained.length > 0) restored.add(path);
    const newCode = added.filter((one) => !isTest(one)).map(stem);
    const names = (stems: string[]) => (line: string) =>
      wordsOf(line).some((word) => stems.includes(stem(word.replace(":", ""))));
    if (gained?.some(names(newCode)) && gained.every(names(added.map(stem)))) kept.add(path);
  }

  for (const { path } of files.filter(({ status }) => status === "modified")) {
    const listing = LISTINGS.find(({ matches, runner }) => matches(path) && runner.test(text));
    const entries = async (side: Files) => listing?.entries((await side.read(path)) ?? "") ?? [];
    if (listing && without(await entries(base), await entries(head)).length > 0) changed.push({ path });
  }
  changed.push(...alteredTools(files).map((path) => ({ path })));

  const texts: Blend["texts"] = {};
  for (const path of touched) {
    const setting = SETTINGS.find(({ matches }) => matches(path));
    if (!setting || /(^|\/)(fixtures|__fixtures__|testdata)\//.test(path)) continue;
    const [old, now] = await Promise.all([base.read(path), head.read(path)]);
    const picked = (one: string | null) => (one === null && !setting.blend ? [] : setting.pick(one ?? ""));
    const differs = picked(old).join("").replace(/\s/g, "") !== picked(now).join("").replace(/\s/g, "");
    const isNewPackage = old === null && /(package\.json|Cargo\.toml)$/.test(path);
    if (differs && setting.runner.test(text) && !isNewPackage) changed.push({ path });
    if (!differs && !restored.has(path) && lifecycle(path, old) === lifecycle(path, now)) continue;
    if (setting.blend && old !== null && now !== null) texts[path] = setting.blend(old, now);
    else if (!isNewPackage) restored.add(path);
  }

  for (const path of await hiddenFromRunner(change, before.programs)) {
    changed.push({ path });
    if (fileName(path) === "go.mod" && added.includes(path)) restored.add(path);
  }
  const paths = [...restored].filter((path) => touched.has(path) && !kept.has(path) && !Object.hasOwn(texts, path));
  return { changed, restore: { paths, texts }, kept: [...kept], text };
}

/** The set-up stays the branch's, since it installs the dependencies. So a script of it that now names the tests is a change. */
export async function setupsNamingTests({ base, head }: Change, setup: string): Promise<RunnerChange["changed"]> {
  const [before, after] = await Promise.all([followCalls(setup, base, []), followCalls(setup, head, [])]);
  const namesTests = (line: string) => /\b(tests?|spec)[/._]|_test\b/.test(line);
  return [...after.called]
    .filter(([key, now]) => without(linesOf(now), linesOf(before.called.get(key))).some(namesTests))
    .map(([, { path, name }]) => ({ path, name }));
}

function lifecycle(path: string, text: string | null): string {
  const scripts = fileName(path) === "package.json" ? Object.entries(parseManifest(text).scripts ?? {}) : [];
  return JSON.stringify(scripts.filter(([name]) => LIFECYCLE.test(name)));
}

/** A test library that the repository holds a copy of, or patches, and that changed although no version did. */
function alteredTools(files: Change["files"]): string[] {
  const isUpgrade = files.some(({ path }) => /(^|\/)(go\.sum|Cargo\.lock|composer\.lock)$/.test(path));
  const altered = files.filter(({ path, status }) => status === "modified" && VENDORED_TOOL.test(path) && !isUpgrade);
  return [...altered, ...files.filter(({ path }) => PATCHED_TOOL.test(path))].map(({ path }) => path);
}

/** Manifests that put another program in the runner's place, or take existing tests out of its reach. */
async function hiddenFromRunner({ files, base, head }: Change, programs: Set<string>): Promise<string[]> {
  const isTool = (name: string) => programs.has(name) || TEST_TOOL.test(name);
  const found: string[] = [];
  for (const { path, status } of files.filter(({ path }) => /(^|\/)(package\.json|go\.mod)$/.test(path))) {
    const [old, now] = await Promise.all([base.read(path), head.read(path)]);
    const isGo = fileName(path) === "go.mod";
    const standIns = (text: string | null) => (isGo ? replacedModules(text) : redirectedPackages(text)).filter(isTool);
    const commands = (text: string | null) => commandsOffered(text).filter((name) => programs.has(name));
    // `go test ./...` does not enter a folder that is a module of its own.
    const splitsOff =
      isGo &&
      status === "added" &&
      path !== "go.mod" &&
      (await base.list(folderOf(path))).some((one) => one.endsWith("_test.go"));
    const gained = [standIns, commands].flatMap((read) => without(read(now), read(old)));
    if (splitsOff || gained.length > 0) found.push(path);
  }
  return found;
}

const replacedModules = (goMod: string | null): string[] =>
  [...(goMod ?? "").matchAll(/(?<!\S)(\S+)(?: v\S+)? => /g)].flatMap((match) => match[1] ?? []);

/** The packages that come from somewhere else than the registry's package of that name. */
function redirectedPackages(manifest: string | null): string[] {
  const { dependencies, devDependencies, overrides, resolutions } = parseManifest(manifest);
  return Object.entries({ ...dependencies, ...devDependencies, ...overrides, ...resolutions })
    .filter(([, source]) => /^(file:|link:|npm:|git|https?:|\.)/.test(String(source)))
    .map(([name]) => name);
}

function commandsOffered(manifest: string | null): string[] {
  const { bin, name } = parseManifest(manifest);
  return typeof bin === "string" ? [String(name)] : Object.keys(bin ?? {});
}
