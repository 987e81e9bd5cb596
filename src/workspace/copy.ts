import { join } from "node:path";
import { LoopError } from "../errors.js";
import type { RunResult } from "../process/facts.js";
import { agentFilesOfBase, REMOVE_AGENT_FILES } from "./agent-files.js";
import { checkOut, requireSandbox } from "./checkout/clone.js";
import { exclusively, remove } from "./disk.js";
import { fetchLinked } from "./git/linked.js";
import type { Mirror } from "./git/mirror.js";
import { edit } from "./git/trees.js";
import { copyPaths } from "./layout.js";
import { itemAccess, type Sandbox } from "./sandbox.js";
import { createShell } from "./shell.js";
import { words } from "./words.js";

/**
 * Makes a copy of `commit` for a turn whose writing is dropped, and deletes it after `use`. What an agent loads by
 * itself (instructions, settings, hooks, skills, MCP files) is as `base` has it, whatever `setup` wrote.
 * `use` gets the failure of `setup`, if any, and the changed paths that were put back. Several names can be in use at once.
 */
export type WithCopy = <T>(
  copy: { name: string; commit: string; base: string; setup: string | null },
  signal: AbortSignal,
  use: (made: { setup: RunResult | null; fromBase: string[] }) => Promise<T>,
) => Promise<T>;

export const copiesOf =
  (mirror: Mirror, { home, sandbox, minutes }: { home: string; sandbox: Sandbox; minutes: number }): WithCopy =>
  ({ name, commit, base, setup }, signal, use) => {
    const { item, repo } = mirror.site;
    const paths = copyPaths(home, item, name);

    async function make() {
      const { linked, tree, fromBase } = await mirror.withObjects(async (objects) => {
        const changes = await agentFilesOfBase(objects, commit, base);
        const tree = await edit(objects, commit, changes);
        return { tree, linked: await fetchLinked(mirror, objects, commit), fromBase: changes.map(({ path }) => path) };
      });
      const access = itemAccess(home, item, repo, paths);
      const clone = { mirror, sandbox, access, privateGitDir: join(paths.root, "git") };
      if (setup) {
        await checkOut(clone, linked, { tree: commit, commit });
        const spec = { ...access, home: join(paths.root, "setup-home") };
        const shell = createShell({ sandbox, spec, output: join(paths.root, "output.log"), minutes });
        const result = await shell([setup], signal);
        if (!result.ok) return { setup: result, fromBase };
        // Set-up runs the author's code, which can write such files too.
        const removal = await shell([REMOVE_AGENT_FILES], signal);
        if (!removal.ok) throw new LoopError("refused", words.checkoutFailed(removal.output));
      }
      await checkOut(clone, linked, { tree, commit });
      return { setup: null, fromBase };
    }

    return exclusively(paths.root, async () => {
      await requireSandbox(sandbox);
      await remove(paths.root);
      try {
        return await use(await make());
      } finally {
        await remove(paths.root);
      }
    });
  };
