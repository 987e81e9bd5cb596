import { execFileSync } from "node:child_process";
import { parseRepoConfig } from "../src/config/repo.js";
import { testCommit } from "../src/engine/effects/test-commit.js";
import { remove } from "../src/workspace/disk.js";
import { createSandbox } from "../src/workspace/sandbox.js";
import { createWorkspaces } from "../src/workspace/workspace.js";

/** The repository's commands run in the sandbox, which also sees the folders in `read`. */
export async function replay({ repository, home, test, setup, report, commits, to, read }) {
  const git = (...args) => execFileSync("git", ["-C", repository, ...args], { encoding: "utf8" }).trim();
  const history = git("log", "--first-parent", "--reverse", `--max-count=${commits}`, "--format=%H %s", to).split("\n");
  const config = parseRepoConfig(JSON.stringify({ commands: { test, setup, report } }), "the options");
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  const sandbox = createSandbox(
    { kind: "bubblewrap", read, passEnv: [], allowedDomains: [] },
    { home, env, secretEnv: [] },
  );
  const site = { item: "local:replay#1", repo: "local:replay", remote: async () => ({ url: repository }) };
  const own = createWorkspaces({ home, env, sandbox, testMinutes: 10 })(site);
  const total = { cautioned: 0, blocked: 0, runs: 0, seconds: 0, firstSeconds: 0 };
  try {
    await own.fetch([git("rev-parse", to)]);
    for (const line of history) {
      const commit = line.slice(0, 40);
      const seconds = [];
      async function run(...args) {
        const began = performance.now();
        return own.run(...args).finally(() => seconds.push((performance.now() - began) / 1000));
      }
      const { evidence, run: result } = await testCommit({
        ...{ workspace: { ...own, run }, config, commit, baseCommit: git("rev-parse", `${commit}^`) },
        ...{
          dir: "docs/specs/issue-1",
          byHand: false,
          failedEarlier: [],
          secrets: [],
          signal: new AbortController().signal,
        },
        baseResult: (once) => once(),
      });
      const isBlocked = evidence.verdict === "failed" || evidence.verdict === "unclear";
      total.cautioned += Number(evidence.cautions.length > 0);
      total.blocked += Number(isBlocked);
      total.runs += seconds.length;
      total.seconds += seconds.reduce((a, b) => a + b);
      total.firstSeconds += seconds[0];
      console.log(
        `${commit.slice(0, 7)} ${evidence.verdict}, new tests: ${evidence.newTests ?? "none"}. ${line.slice(41, 120)}`,
      );
      for (const { kind, text } of evidence.cautions) console.log(`    ${kind}: ${text}`);
      if (isBlocked) console.log(result.output.trim().slice(-300).replace(/^/gm, "    | "));
    }
  } finally {
    await remove(home);
  }
  console.log(`
${history.length} commits: ${total.cautioned} with a caution, ${total.blocked} blocked.
${(total.runs / history.length).toFixed(2)} runs a commit, which took ${(total.seconds / total.firstSeconds).toFixed(2)} times as long as one run.`);
}
