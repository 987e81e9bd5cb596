import { join } from "node:path";
import type { Workspace } from "../engine/ports/workspace.js";
import { agentFilesOfBase } from "./agent-files.js";
import { checkOut, requireSandbox } from "./checkout/clone.js";
import { exclusively, remove } from "./disk.js";
import { fetchLinked } from "./git/linked.js";
import type { Mirror } from "./git/mirror.js";
import { copyPaths } from "./layout.js";
import { itemAccess, type Sandbox } from "./sandbox.js";
import type { SetUp } from "./setup/set-up.js";

export const copiesOf =
  (mirror: Mirror, { home, sandbox, setUp }: { home: string; sandbox: Sandbox; setUp: SetUp }): Workspace["withCopy"] =>
  ({ name, commit, base, setup }, signal, work) => {
    const { item, repo } = mirror.site;
    const paths = copyPaths(home, item, name);

    async function make() {
      const linked = await mirror.withObjects((objects) => fetchLinked(mirror, objects, commit));
      const access = itemAccess(home, item, repo, paths);
      const clone = { mirror, sandbox, access, privateGitDir: join(paths.root, "git") };
      await checkOut(clone, linked, { tree: commit, commit });
      if (setup) {
        const folders = { checkout: paths.checkout, cache: paths.cache, home: join(paths.root, "setup-home") };
        const request = { command: setup, folders, output: join(paths.root, "output.log") };
        const result = await setUp({ ...request, untouched: { tree: commit, commit } }, signal);
        if (!result.ok) return { setup: result, agentFiles: [] };
      }
      // After the set-up, since that runs the author's code, which can write such files too.
      const agentFiles = await mirror.withObjects((objects) => agentFilesOfBase(mirror, objects, commit, base));
      await checkOut(clone, linked, { tree: commit, only: [], commit }, agentFiles);
      return { setup: null, agentFiles: agentFiles.changed };
    }

    return exclusively(paths.root, async () => {
      await requireSandbox(sandbox);
      await remove(paths.root);
      try {
        return await work(await make());
      } finally {
        await remove(paths.root);
      }
    });
  };
