import { isTestSuite } from "../../reading/tests/source.js";
import { matchesList } from "../globs.js";
import { followCalls } from "./calls.js";
import { type Change, fileName, joinPath, namesOf, parseManifest } from "./change.js";
import { isDependencyFile, isProse, isSource, TEST_PATHS } from "./paths.js";
import { SETTINGS } from "./settings.js";

/** Tells which of a change's files are tests, or belong to them. */

const DATA = /\.(json[c5l]?|ya?ml|toml|xml|[ct]sv|txt|dat|html|out|stdout|ok|ref|want|exp|ans|gold)$/;
const MOST_SEARCHES = 30;
const PRELOADING_SETTINGS = ["jest.config", "vitest.config", "vite.config", ".mocharc"].flatMap((name) =>
  ["js", "cjs", "mjs", "ts", "mts", "json", "yml"].map((extension) => `${name}.${extension}`),
);
/** Where a runner's settings name the files that it loads before the tests. */
const PRELOADED = /\b(?:setupFiles\w*|globalSetup|testEnvironment|require)["']?\s*:\s*(\[[^\]]*\]|\S+)/g;

const withoutExtension = (path: string) => path.replace(/\.[cm]?[jt]sx?$/, "");

async function preloadedFiles({ base }: Change): Promise<string[]> {
  const { jest, mocha } = parseManifest(await base.read("package.json"));
  const texts = [JSON.stringify([jest, mocha]), ...(await Promise.all(PRELOADING_SETTINGS.map(base.read)))];
  const text = texts.join("\n").replaceAll("<rootDir>", ".");
  const named = [...text.matchAll(PRELOADED)].flatMap((match) => match[1]?.match(/[\w./@-]+/g) ?? []);
  return named.map((name) => withoutExtension(joinPath("", name)));
}

/** `testPaths` is the whole answer. Without it, a file with an unusual name is known by what the base does with it. */
export async function findTests(change: Change, command: string, testPaths: string[] | undefined) {
  const matches = matchesList(testPaths ?? TEST_PATHS);
  const mayBeTest = (path: string) => !isDependencyFile(path) && !isProse(path);
  const found = new Set<string>();
  const isTest = (path: string) => found.has(path) || (matches(path) && mayBeTest(path));
  if (testPaths) return isTest;

  const others = change.files.filter((file) => namesOf(file).every((path) => !matches(path) && mayBeTest(path)));
  const sources = others.filter(({ path }) => isSource(path) && !path.endsWith(".rs"));
  const preloaded = sources.some(({ path }) => withoutExtension(path) !== path) ? await preloadedFiles(change) : [];
  for (const file of sources) {
    const name = file.from ?? file.path;
    const text = await (file.status === "added" ? change.head : change.base).read(name);
    if (preloaded.includes(withoutExtension(name)) || isTestSuite(text ?? ""))
      for (const path of namesOf(file)) found.add(path);
  }

  const isData = (path: string) => DATA.test(path) && !SETTINGS.some((setting) => setting.matches(path));
  const data = others.filter(({ status, path }) => status === "modified" && isData(path));
  if (data.length === 0) return isTest;
  const scripts = [...(await followCalls(command, change.base, [])).called.values()];
  for (const { path } of data.slice(0, MOST_SEARCHES)) {
    const name = fileName(path);
    const readers = (await change.base.search(name)).filter(isSource);
    const comparers = scripts.filter(({ lines }) =>
      lines.some((line) => line.includes(name) && /\b(diff|cmp) /.test(line)),
    );
    const isCode = (reader: string) => !isTest(reader) && !comparers.some((script) => script.path === reader);
    if (readers.length + comparers.length > 0 && !readers.some(isCode)) found.add(path);
  }
  return isTest;
}
