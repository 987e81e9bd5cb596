import { join } from "node:path";
import type { Workspace } from "../engine/ports/workspace.js";
import { checkOut, requireSandbox } from "./checkout/clone.js";
import { remove } from "./disk.js";
import { fetchLinked } from "./git/linked.js";
import type { Mirror } from "./git/mirror.js";
import { itemPaths } from "./layout.js";
import { deleteReports, readReports } from "./reports.js";
import { itemAccess } from "./sandbox.js";
import { type SetupOptions, setUpFor } from "./setup/set-up.js";
import { createShell } from "./shell.js";

/** `Workspace.run`. One runs at a time for an item. */
export async function runOnCleanCopy(
  mirror: Mirror,
  options: SetupOptions,
  { commit, setup, commands, report, byHand }: Parameters<Workspace["run"]>[0],
  signal: AbortSignal,
): ReturnType<Workspace["run"]> {
  const { home, minutes } = options;
  const { item, repo, services, onRefused } = mirror.site;
  const { runs, output } = itemPaths(home, item);
  const sandbox = byHand ? options.sandbox.unconfined() : options.sandbox;
  await requireSandbox(sandbox);
  const linked = await mirror.withObjects((objects) => fetchLinked(mirror, objects, commit));
  await Promise.all([runs, output].map(remove));
  // Tools read settings and programs from their caches, so a run shares none with the agent or with an earlier run.
  const folders = { checkout: join(runs, "copy"), cache: join(runs, "cache"), home: join(runs, "home") };
  const access = itemAccess(home, item, repo, folders);
  try {
    const target = { tree: commit, commit };
    await checkOut({ mirror, sandbox, access, privateGitDir: join(runs, "git") }, linked, target);
    if (setup) {
      // What runs with a person's own rights is shared with no one.
      const request = { command: setup, folders, output, untouched: byHand ? null : target };
      const result = await setUpFor(mirror, { ...options, sandbox })(request, signal);
      if (!result.ok || commands.length === 0) return result;
    }
    const spec = { ...access, home: folders.home, services };
    const beforeEach = report ? () => deleteReports(folders.checkout, report) : undefined;
    const result = await createShell({ sandbox, spec, output, appends: true, minutes, beforeEach, onRefused })(
      commands,
      signal,
    );
    return report ? { ...result, reports: await readReports(folders.checkout, report) } : result;
  } finally {
    await remove(runs);
  }
}
