import type { EffectContext } from "./context.js";

/** In the order in which forges look: their own folder, the root, `docs`, and a folder of several. */
const TEMPLATES = [
  /^\.[^/]+\/pull_request_template(?:\.md|\.txt)?$/i,
  /^pull_request_template(?:\.md|\.txt)?$/i,
  /^docs\/pull_request_template(?:\.md|\.txt)?$/i,
  /^(?:\.[^/]+\/|docs\/)?(?:pull_request_template|merge_request_templates)\/(?:default|pull_request_template)\.md$/i,
];
const ONE_OF_SEVERAL = /^(?:\.[^/]+\/|docs\/)?pull_request_template\/[^/]+\.md$/i;

/** The base's template for a pull request, or the paths of those to choose from. */
export async function pullTemplate({
  workspace,
  branchInfo,
}: EffectContext): Promise<{ text: string | null; paths: string[] }> {
  const all = (await workspace.list(branchInfo.baseCommit, "")).filter((path) => /_request_template/i.test(path));
  const path = TEMPLATES.map((pattern) => all.find((each) => pattern.test(each))).find(Boolean);
  if (!path) return { text: null, paths: all.filter((each) => ONE_OF_SEVERAL.test(each)) };
  const files = await workspace.read(branchInfo.baseCommit, [path]).catch(() => null);
  return { text: files?.[path] ?? null, paths: [path] };
}

/** The files that the agent is to read first: the base's own for agents, and those that the config names. */
export async function instructionFiles({ workspace, branchInfo }: EffectContext): Promise<string[]> {
  const files = await workspace.read(branchInfo.baseCommit, ["AGENTS.md"]).catch(() => null);
  return [...new Set([...(files?.["AGENTS.md"] ? ["AGENTS.md"] : []), ...branchInfo.config.instructions])];
}
