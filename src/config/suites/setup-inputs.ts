import { posix } from "node:path";
import { buildsOnInstall } from "../../workspace/setup/install-scripts.js";
import { type Project, projectAt, type Repository, tomlTable } from "./project.js";
import type { Suite, Tool } from "./suite.js";

/** The globs, from the project's folder, of all that decides its set-up. Null if that may read the sources too. */
type Inputs = (project: Project, setup: string) => Promise<string[] | null> | string[] | null;

const javascript =
  (...own: string[]): Inputs =>
  async (project, setup) => {
    const isWorkspace = project.has("pnpm-workspace.yaml") || /"workspaces"/.test(await project.text("package.json"));
    const manifests = isWorkspace
      ? project.files.filter((path) => /(^|\/)package\.json$/.test(path))
      : ["package.json"];
    for (const path of manifests) {
      // npm compiles an addon that has this file, with no script to say so.
      if (project.has(posix.join(path, "../binding.gyp"))) return null;
      if (buildsOnInstall(await project.text(path), setup)) return null;
    }
    return [isWorkspace ? "**/package.json" : "package.json", ...own, ".npmrc"];
  };

/** These install a project as a pointer to its folder. setuptools lists its packages, and others compile. */
const LINKS_TO_SOURCES = /hatchling|flit_core|poetry\.core|uv_build/;
const HAS_LOCAL_PARTS =
  /\bpath\s*=\s*["']\.|file:|^\[tool\.uv\.workspace|^\[tool\.hatch\..*hooks|^\[tool\.poetry\.build|^build\s*=/m;

const pyproject =
  (...own: string[]): Inputs =>
  async (project) => {
    const text = await project.text("pyproject.toml");
    const backend = tomlTable(text, "build-system");
    const isSafe = project.has("pyproject.toml") && !project.has("setup.py") && !HAS_LOCAL_PARTS.test(text);
    return isSafe && (!backend || LINKS_TO_SOURCES.test(backend))
      ? ["pyproject.toml", ...own, ".python-version"]
      : null;
  };

const pip: Inputs = async (project, setup) => {
  const lists = [...setup.matchAll(/ -r (\S+)/g)].flatMap(([, path]) => path ?? []);
  // A line that starts with an option or a path brings in other files.
  if (/^\s*(-[erc]|--(editable|requirement|constraint)|\.|\w+\/)|file:/m.test(await project.text(...lists)))
    return null;
  const settings = await project.text("pyproject.toml");
  if (!setup.includes(" -e ")) return [...lists, "pyproject.toml"];
  return LINKS_TO_SOURCES.test(tomlTable(settings, "build-system")) ? pyproject(...lists)(project, setup) : null;
};

const bundler: Inputs = async (project) =>
  /\b(gemspec|path|eval_gemfile|require\w*|File)\b/.test((await project.text("Gemfile")).replace(/\brequire:/g, ""))
    ? null
    : ["Gemfile", "Gemfile.lock", ".bundle/config", ".ruby-version"];

const pub: Inputs = () => ["**/pubspec.yaml", "**/pubspec_overrides.yaml", "pubspec.lock"];

const INPUTS: Partial<Record<Tool, Inputs>> = {
  npm: javascript("package-lock.json", "npm-shrinkwrap.json"),
  pnpm: javascript("pnpm-lock.yaml", "pnpm-workspace.yaml", ".pnpmfile.*", "patches"),
  yarn: javascript("yarn.lock", ".yarnrc*", ".yarn"),
  bun: javascript("bun.lock*", "bunfig.toml", "patches"),
  pip,
  uv: (project, setup) => (project.has("uv.lock") ? pyproject("uv.lock", "uv.toml")(project, setup) : null),
  poetry: pyproject("poetry.lock", "poetry.toml"),
  go: () => ["**/go.mod", "**/go.sum", "go.work*"],
  cargo: () => ["**/Cargo.toml", "Cargo.lock", ".cargo/config*", "rust-toolchain*"],
  bundler,
  dart: pub,
};

/** `commands.setupInputs` for these suites: empty unless every set-up is known to read nothing else. */
export async function setupInputsOf(repository: Repository, suites: Suite[]): Promise<string[]> {
  const all: string[] = [];
  for (const { tool, dir, setup } of suites) {
    const globs = setup ? await INPUTS[tool]?.(projectAt(repository, dir), setup) : [];
    if (!globs) return [];
    all.push(...globs.map((glob) => posix.join(dir.replace(/[*?[]/g, "[$&]"), glob)));
  }
  return [...new Set(all)];
}
