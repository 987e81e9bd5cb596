import { posix } from "node:path";
import { LANGUAGES } from "./languages.js";
import { type Project, projectAt, type Repository, sampleFolder, sampleProjectFolder } from "./project.js";
import { guessPython } from "./python.js";
import type { Language, LeftOut, Suite } from "./suite.js";

export interface Detected {
  /** Those of the root come first. */
  suites: Suite[];
  leftOut: LeftOut[];
}

const MAKEFILES = ["GNUmakefile", "Makefile", "makefile"];
const depthOf = (dir: string) => (dir === "." ? 0 : dir.split("/").length);

/** Every test suite that a repository's files show, whether or not its tools are installed. */
export async function detectSuites(repository: Repository): Promise<Detected> {
  const root = projectAt(repository, ".");
  const leftOut = new Map<string, LeftOut>();
  const leaveOut = (one: LeftOut) => void leftOut.set(one.what, leftOut.get(one.what) ?? one);
  const found: Suite[] = [];
  for (const language of LANGUAGES) found.push(...(await suitesOf(language, root, leaveOut)));

  const tested = found.filter(({ test }) => test).sort((a, b) => depthOf(a.dir) - depthOf(b.dir));
  const last = await lastResort(root, tested);
  // JavaScript with no tests of its own is installed only where the tests may build it.
  const buildsAssets = !tested.length || (root.has("bin/rails") && tested.some(({ tool }) => tool === "bundler"));
  const installed = found.filter(({ dir, setup, test }) => dir === "." && setup && !test && buildsAssets);
  const suites = [...installed, ...(last ? [{ ...last, dir: "." }] : []), ...tested];
  const isGuessed = ({ what, why }: LeftOut) =>
    last && why === "no-tests" && !what.includes("/") && what !== "package.json";
  return { suites, leftOut: [...leftOut.values()].filter((one) => !isGuessed(one)) };
}

async function suitesOf(language: Language, root: Project, leaveOut: (one: LeftOut) => void): Promise<Suite[]> {
  const manifests = new Map<string, string>();
  const samples = new Map<string, string>();
  for (const path of root.files.filter((file) => language.manifest.test(posix.basename(file)))) {
    const sample = language.testsAreProjects ? sampleFolder(path) : sampleProjectFolder(path);
    if (!sample) manifests.set(posix.dirname(path), path);
    else if (!/(^|\/)(\.[^/]*|node_modules)$/.test(sample)) samples.set(sample, posix.dirname(path));
  }

  const suites: Suite[] = [];
  async function isIncluded(dir: string): Promise<boolean> {
    for (const outer of suites.filter((suite) => suite.dir === "." || dir.startsWith(`${suite.dir}/`)))
      if (await language.includes?.(root.at(outer.dir), posix.relative(`/${outer.dir}`, `/${dir}`))) return true;
    return false;
  }
  for (const [dir, manifest] of [...manifests].sort(([a], [b]) => depthOf(a) - depthOf(b))) {
    if (await isIncluded(dir)) continue;
    const project = root.at(dir);
    const mayHaveTests =
      dir === "." || !language.testFile || project.files.some((path) => language.testFile?.test(path));
    const suite = mayHaveTests ? await language.suite(project, leaveOut) : null;
    if (suite) suites.push({ ...suite, dir });
    if (!suite?.test) leaveOut({ what: manifest, why: "no-tests" });
  }
  for (const [folder, dir] of samples) if (!(await isIncluded(dir))) leaveOut({ what: `${folder}/`, why: "sample" });
  return suites;
}

/** Make and Bazel usually start the suites that were found already, unless the root is in a language with no manifest. */
async function lastResort(root: Project, tested: Suite[]): Promise<Omit<Suite, "dir"> | null> {
  if (tested.some(({ dir }) => dir === ".")) return null;
  const isOwn = (path: string) => !sampleFolder(path) && !tested.some(({ dir }) => path.startsWith(`${dir}/`));
  if (tested.length && !root.files.some((path) => /\.(c|cc|cpp)$/.test(path) && isOwn(path))) return null;
  if (/^test\s*:(?!:?=)/m.test(await root.text(...MAKEFILES))) return { tool: "make", setup: null, test: "make test" };
  if (root.has("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"))
    return { tool: "bazel", setup: null, test: "bazel test //..." };
  return tested.length ? null : guessPython(root);
}
