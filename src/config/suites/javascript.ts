import { posix } from "node:path";
import picomatch from "picomatch";
import { parseDocument } from "yaml";
import { jsonIn, type Project, sampleFolder } from "./project.js";
import type { Language, LeftOut } from "./suite.js";

const MANAGERS = ["npm", "pnpm", "yarn", "bun"] as const;
type Manager = (typeof MANAGERS)[number];

const LOCKFILES: [path: string, manager: Manager][] = [
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["package-lock.json", "npm"],
  ["npm-shrinkwrap.json", "npm"],
];
const TEST_SCRIPTS = ["test", "test:ci", "test:unit", "tests", "jest", "vitest"];
const WATCHES = /--watch(All)?(?![\w=-])|\bvitest watch\b/;
const NEEDS_BROWSER = /\b(playwright test|cypress (run|open))\b/;

export const javascript: Language = {
  manifest: /^package\.json$/,
  async suite(project, leaveOut) {
    const manifest = await jsonIn(project, "package.json");
    if (!manifest) return null;
    const locked = LOCKFILES.filter(([path]) => project.has(path)).map(([, manager]) => manager);
    const tool = MANAGERS.find((name) => String(manifest.packageManager).startsWith(`${name}@`)) ?? locked[0] ?? "npm";
    const { dependencies, devDependencies, optionalDependencies, workspaces } = manifest;
    const needs = [dependencies, devDependencies, optionalDependencies, workspaces].flatMap((list) =>
      Object.keys(list ?? {}),
    );
    const installs = needs.length > 0 || project.has("pnpm-lock.yaml", "pnpm-workspace.yaml");
    return {
      tool,
      setup: installs ? installCommand(project, tool, locked.includes(tool)) : null,
      test: (await scriptCommand(project, tool, leaveOut)) ?? (await workspacesCommand(project, tool, leaveOut)),
    };
  },
  includes: async (outer, path) => (await workspaceMatcher(outer))(path),
};

function installCommand(project: Project, tool: Manager, isLocked: boolean): string {
  if (tool === "npm") return isLocked ? "npm ci" : "npm install --no-package-lock";
  if (!isLocked) return `${tool} install`;
  return `${tool} install ${tool === "yarn" && project.has(".yarnrc.yml") ? "--immutable" : "--frozen-lockfile"}`;
}

/** The command for the package's own test script, if it has one that ends by itself. */
async function scriptCommand(
  project: Project,
  tool: Manager,
  leaveOut: (one: LeftOut) => void,
): Promise<string | null> {
  const scripts = (await jsonIn(project, "package.json"))?.scripts ?? {};
  const textOf = (name: string) => (typeof scripts[name] === "string" ? scripts[name].trim() : "");
  const usable = TEST_SCRIPTS.filter((name) => textOf(name) && !/no test specified|^echo [^&;|]*$/.test(textOf(name)));
  // At the root, `test` is what the repository itself calls its tests, whatever it needs.
  const runnable = usable.filter(
    (name) => !NEEDS_BROWSER.test(textOf(name)) || (project.dir === "." && name === "test"),
  );
  const name = runnable.find((one) => !WATCHES.test(textOf(one))) ?? runnable[0];
  if (Object.keys(scripts).some((one) => NEEDS_BROWSER.test(textOf(one))) && !NEEDS_BROWSER.test(textOf(name ?? "")))
    leaveOut({ what: posix.join(project.dir, "package.json"), why: "browser" });
  if (!name) return null;
  // `bun test` is Bun's own runner, and passes the script by.
  const command = name === "test" && tool !== "bun" ? `${tool} test` : `${tool} run ${name}`;
  // Angular's runner watches even in CI.
  return textOf(name) === "ng test" ? `${command}${tool === "npm" ? " --" : ""} --watch=false` : command;
}

async function workspaceMatcher(project: Project): Promise<(path: string) => boolean> {
  const declared = (await jsonIn(project, "package.json"))?.workspaces;
  const pnpm = parseDocument(await project.text("pnpm-workspace.yaml"));
  const globs = [declared?.packages ?? declared, pnpm.errors.length ? [] : pnpm.toJS()?.packages]
    .flat()
    .filter((glob) => typeof glob === "string")
    .map((glob) => glob.replace(/\/$/, ""))
    .filter((glob) => glob && glob !== "!");
  const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  return picomatch(
    globs.filter((glob) => !glob.startsWith("!")),
    { ignore },
  );
}

/** For a root with no test script of its own: the `test` script of every workspace that has one. */
async function workspacesCommand(
  project: Project,
  tool: Manager,
  leaveOut: (one: LeftOut) => void,
): Promise<string | null> {
  const isMember = await workspaceMatcher(project);
  const members = project.files
    .filter((path) => path.endsWith("/package.json") && !sampleFolder(path))
    .map((path) => posix.dirname(path))
    .filter((path) => isMember(path));
  const commands = await Promise.all(members.map((path) => scriptCommand(project.at(path), "npm", leaveOut)));
  if (!commands.some((command) => command?.startsWith("npm test"))) return null;
  if (tool === "pnpm") return "pnpm --recursive test";
  if (tool === "bun") return "bun run --filter '*' test";
  if (tool === "yarn" && project.has(".yarnrc.yml")) return "yarn workspaces foreach --all run test";
  // Yarn 1 stops at a workspace that has no such script, and npm reads the same list of workspaces.
  return "npm test --workspaces --if-present";
}
