import { posix } from "node:path";
import { type Listed, visitTree } from "./git/listing.js";
import type { Mirror } from "./git/mirror.js";
import { MODE, type Objects } from "./git/objects.js";
import { diff, edit, follow, isFile, resolve } from "./git/trees.js";
import { within } from "./paths.js";

/** Files and folders, at any depth, from which a coding agent takes instructions, settings, hooks, skills or servers. */
const AGENT_FILES = `AGENTS.md AGENTS.*.md AGENT.md .agents CLAUDE.md CLAUDE.*.md .claude .mcp.json .codex
  GEMINI.md .gemini .geminiignore CONTEXT.md .opencode opencode.json opencode.jsonc QWEN.md .qwen .kiro .goosehints
  .cursor .cursorrules .windsurf .windsurfrules .clinerules copilot-instructions.md *.instructions.md *.agent.md`.split(
  /\s+/,
);

const names = AGENT_FILES.map((name) => name.replaceAll(".", "\\.").replace("*", "[^/]*"));
const AT_ANY_DEPTH = new RegExp(`(?:^|/)(?:${names.join("|")})(?:/|$)`, "i");

// Gemini CLI takes settings, its system prompt among them, from the topmost `.env`.
const isAgentFile = (path: string): boolean => AT_ANY_DEPTH.test(path) || path.toLowerCase() === ".env";

const anyOf = (globs: string[]) => `\\( ${[...new Set(globs)].map((glob) => `-iname '${glob}'`).join(" -o ")} \\)`;
/** Most files fail these few tests, which halves the time of the search. */
const KINDS = AGENT_FILES.map((name) => (name.startsWith(".") ? ".*" : `*${posix.extname(name)}`));

/** The same files, as a test for `find .`. */
export const FIND_AGENT_FILES = `${anyOf(KINDS)} \\( -path ./.env ! -type d -o ${anyOf(AGENT_FILES)} \\)`;

const SETTINGS = /\.(?:jsonc?|toml)$/i;
const LONGEST_READ = 256 * 1024;

/** Instructions import `@path`. Settings name the scripts of hooks and servers, from the project's folder. */
function pathsNamedIn(path: string, text: string): string[] {
  if (SETTINGS.test(path))
    return text.match(/[\w.@-]+(?:\/[\w.@-]+)*\.\w+/g)?.map((word) => word.replace(/^[A-Z_]+_DIR\//, "")) ?? [];
  const imports = text.match(/(?<=(?:^|\s)@)[\w./-]*\w/g) ?? [];
  return imports.map((name) => posix.join(posix.dirname(path), name));
}

/** The files `first`, with all that they link to, import or run. Such a path need not exist yet. */
async function loadedFrom(objects: Objects, base: string, all: string[], first: string[]): Promise<string[]> {
  const loaded = new Set(first.map((it) => posix.normalize(it)));
  for (const path of loaded) {
    const [target, entry] = await Promise.all([resolve(objects, base, path), follow(objects, base, path)]);
    if (!target) continue;
    loaded.add(target);
    if (entry?.mode === MODE.folder) for (const inner of all) if (within(inner, target)) loaded.add(inner);
    // An imported `package.json` is no settings file, and the sources that it names are not the agent's.
    if (!isFile(entry) || !(isAgentFile(path) || /\.md$/i.test(path))) continue;
    const text = (await objects.blob(entry.oid, LONGEST_READ))?.toString() ?? "";
    for (const named of pathsNamedIn(path, text).map((it) => posix.normalize(it))) {
      if ((await follow(objects, base, named))?.mode !== MODE.folder) loaded.add(named);
    }
  }
  return [...loaded];
}

/** What an agent loads by itself or is told to read, as the base has it. */
export interface AgentFiles {
  /** A tree of just those files. */
  tree: string;
  /** The ones that the branch has changed. */
  changed: string[];
  /** The changed ones that are not known by their names. */
  others: string[];
}

export async function agentFilesOfBase(
  mirror: Mirror,
  objects: Objects,
  commit: string,
  base: string,
): Promise<AgentFiles> {
  const { instructions = [] } = mirror.site;
  const baseTree = await objects.treeOf(base);
  const all = new Map<string, Listed>();
  const byName: string[] = [];
  await visitTree(mirror, baseTree, (entry) => {
    all.set(entry.path, entry);
    if (isAgentFile(entry.path)) byName.push(entry.path);
  });
  const loaded = await loadedFrom(objects, base, [...all.keys()], [...byName, ...instructions]);
  const isLoaded = (path: string) => isAgentFile(path) || loaded.some((it) => within(path, it) || within(it, path));
  const changed = (await diff(objects, await objects.treeOf(commit), baseTree))
    .map(({ path }) => path)
    .filter(isLoaded);
  const others = changed.filter((path) => !isAgentFile(path));
  const files = [...byName, ...others]
    .flatMap((path) => all.get(path) ?? [])
    .map(({ bytes, mode, oid }) => ({ bytes, to: { mode, oid } }));
  return { tree: await edit(objects, objects.writeTree(new Map()), files), changed, others };
}
