import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { createWorkspaces } from "../../src/workspace/workspace.js";
import { installPnpm, startRegistry } from "../support/npm-registry.js";
import { signal, world } from "./world.js";

test.each([
  ["npm", "npm install --package-lock-only", "npm ci"],
  ["pnpm", "pnpm install --lockfile-only", "pnpm install --frozen-lockfile"],
])(
  "%s downloads once for all copies, keeps its cache outside the checkout, and can add to a copy",
  async (tool, lock, setup) => {
    const w = world({ ".gitignore": "node_modules\n" }, { kind: "bubblewrap", path: await installPnpm() });
    const registry = await startRegistry(2, w.root);
    onTestFinished(registry.close);
    const [first, second] = registry.names;
    w.commit(w.repo, {
      "package.json": JSON.stringify({ name: "shop", dependencies: { [first]: "1.0.0" } }),
      ".npmrc": registry.npmrc,
    });
    await promisify(execFile)("sh", ["-c", lock], { cwd: w.repo, env: w.env });
    w.commit(w.repo, {});
    const base = await w.head();
    const site = { item: "local:shop#1", repo: "local:shop", remote: async () => w.remote };
    const workspace = createWorkspaces({ home: w.home, env: w.env, sandbox: w.sandbox, testMinutes: 5 })({
      ...site,
      setup: { base, baseBranch: "main", inputs: ["package.json", "*lock*"] },
    });
    const downloads = () => registry.requests.filter((url) => url.startsWith(`/${first}/-/`)).length;
    const before = downloads();

    const marked = `${setup} && cat /proc/sys/kernel/random/uuid >node_modules/.mark`;
    await workspace.begin({ tip: { commit: base }, branch: "b", files: {}, setup: marked }, signal);
    expect(existsSync(join(w.paths.checkout, ".pnpm-store"))).toBe(false);
    expect(readdirSync(join(w.paths.cache, tool))).not.toEqual([]);
    const run = (commit, command = "cat node_modules/.mark") =>
      workspace.run({ commit, setup: marked, commands: [command], byHand: false }, signal);
    const mark = w.seen("node_modules/.mark");
    expect(await run(base)).toMatchObject({ ok: true, output: mark });

    // A branch with a lockfile of its own installs from a copy of the base's downloads.
    const lockfile = tool === "npm" ? "package-lock.json" : "pnpm-lock.yaml";
    const { commit } = await workspace.commit({ commit: base }, { [lockfile]: `${w.seen(lockfile)}\n` }, "Change it");
    expect(await run(commit)).toMatchObject({ ok: true, output: expect.not.stringContaining(mark) });
    expect(downloads() - before).toBe(1);

    const added = await run(base, `${tool} add ${second} && test -f node_modules/${second}/package.json`);
    expect(added).toMatchObject({ ok: true });
  },
);
