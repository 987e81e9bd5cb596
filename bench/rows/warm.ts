import { execFile } from "node:child_process";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { itemPaths } from "../../src/workspace/layout.js";
import { createSandbox } from "../../src/workspace/sandbox.js";
import { createWorkspaces } from "../../src/workspace/workspace.js";
import { installPnpm, startRegistry } from "../../test/support/npm-registry.js";
import { scratch, until } from "../../test/support/scratch.js";
import { diskMb, interleaved, median, shown, within } from "../measure.js";
import { shop, stage } from "../stage.js";

const INPUTS = ["package.json", "package-lock.json", "pnpm-lock.yaml", ".npmrc"];
const MANAGERS = {
  npm: { lock: "npm install --package-lock-only", setup: "npm ci" },
  pnpm: { lock: "pnpm install --lockfile-only", setup: "pnpm install --frozen-lockfile" },
};

/** The shop, depending on every package of the registry, with a lockfile. */
async function repository(box, registry, manager: string, more = {}) {
  const dependencies = Object.fromEntries(registry.names.map((name) => [name, "1.0.0"]));
  const files = {
    "package.json": JSON.stringify({ name: "shop", type: "module", dependencies }),
    ".npmrc": registry.npmrc,
    ".gitignore": "node_modules\n",
  };
  const dir = box.repo({ ...shop, ...files, ...more }, manager);
  await promisify(execFile)("sh", ["-c", MANAGERS[manager].lock], { cwd: dir, env: box.env });
  box.commit(dir, {});
  return dir;
}

/** From asking for a test run until its command starts, with and without a shared set-up. */
async function testCopy(box, registry, manager: string) {
  const { home, env } = box;
  const url = await repository(box, registry, manager);
  const sandbox = createSandbox(
    { kind: "bubblewrap", read: [], passEnv: [], allowedDomains: [] },
    { home, env, secretEnv: [] },
  );
  const open = createWorkspaces({ home, env, sandbox, testMinutes: 10 });
  const site = { item: `local:${manager}#1`, repo: `local:${manager}`, remote: async () => ({ url }) };
  const [base] = await open(site).fetch(["refs/heads/main"]);
  const shared = { ...site, setup: { base, baseBranch: "main", inputs: INPUTS } };

  const untilReady = (site) => async (round) => {
    const { commit } = await open(site).commit({ commit: base }, { "notes.txt": `${round}` }, "Change a source");
    const commands = [`date +%s%3N && cat node_modules/${registry.names.at(-1)}/package.json`];
    const began = Date.now();
    const run = { commit, setup: MANAGERS[manager].setup, commands, byHand: false };
    const { ok, output } = await open(site).run(run, new AbortController().signal);
    if (!ok) throw new Error(output);
    return Number.parseInt(output, 10) - began;
  };
  await untilReady(shared)(-1);
  const [warm, cold] = (await interleaved(5, untilReady(shared), untilReady(site))).map(median);
  return within(0.2, `A test copy ready to run: ${manager}, ${registry.names.length} packages`, warm, "Cold", cold);
}

/** Ten items at once, each with a checkout and a test run. Then one of them is made a day older. */
async function tenItems(registry) {
  const { box, loop, file } = await stage();
  const setup = `node -e 'fetch("${registry.url}/ping")' && npm ci`;
  const config = JSON.stringify({ commands: { setup, setupInputs: INPUTS, test: "test -d node_modules" } });
  const dir = await repository(box, registry, "npm", { ".the-loop/harness-config.yaml": config });
  const [refs] = await interleaved(10, () => file(dir));
  for (const workItem of refs) await loop.client.comment({ workItem, body: "the-loop do" });
  for (const ref of refs) await loop.reaches(ref, (item) => item.settled && item.currentNode === "review", 600_000);
  const runs = registry.requests.filter((url) => url === "/ping").length;

  await loop.stop();
  const { root, checkout, checkoutState, agentHomes, transcript, cache } = itemPaths(box.home, refs[0]);
  const before = diskMb(checkout);
  const yesterday = new Date(Date.now() - 24 * 3600_000);
  utimesSync(checkoutState, yesterday, yesterday);
  await loop.start();
  await until(() => !existsSync(cache));
  await loop.stop();
  const rest = readdirSync(root).map((name) => join(root, name));
  const left = rest.filter((path) => ![agentHomes, transcript].includes(path)).reduce((sum, it) => sum + diskMb(it), 0);
  return [
    {
      measure: "Set-up runs for ten items on one lockfile",
      figure: shown(runs, "").trim(),
      target: "1",
      met: runs === 1,
    },
    within(0.02, "Disk for an item that has waited a day", left * 1000, "Its checkout", before * 1000, "KB"),
  ];
}

export default async function warm() {
  const box = scratch({ keep: true });
  process.on("exit", box.remove);
  box.env.PATH = `${await installPnpm()}:${box.env.PATH}`;
  const registry = await startRegistry(400, box.root);
  const lines = [
    await testCopy(box, registry, "npm"),
    await testCopy(box, registry, "pnpm"),
    ...(await tenItems(registry)),
  ];
  registry.close();
  return lines;
}
