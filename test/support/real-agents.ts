import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { built, write } from "./scratch.js";
import { type Pattern, scriptAsJson } from "./scripted-agent.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const madeUpKey = "made-up-key-0123456789";

const agents = {
  claude: {
    package: "@agentclientprotocol/claude-agent-acp@0.101.0",
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: madeUpKey }),
  },
  codex: {
    package: "@agentclientprotocol/codex-acp@2.13.0",
    env: (url) => ({
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: madeUpKey,
      // Its default model is not offered the shell tool directly.
      CODEX_CONFIG: JSON.stringify({ model: "gpt-5.5" }),
    }),
  },
  gemini: {
    package: "@google/gemini-cli@0.72.0",
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: madeUpKey, GEMINI_MODEL: "gemini-2.5-pro" }),
  },
  opencode: {
    package: "opencode-ai@1.19.5",
    env: (url) => ({
      ANTHROPIC_API_KEY: madeUpKey,
      ANTHROPIC_BASE_URL: url,
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: "anthropic/claude-sonnet-4-5",
        enabled_providers: ["anthropic"],
      }),
    }),
  },
};

/** Claude Code and Codex, or all four with THE_LOOP_TEST_AGENTS=all. */
export const realAgentNames = process.env.THE_LOOP_TEST_AGENTS === "all" ? Object.keys(agents) : ["claude", "codex"];

/** Installs a package once, however many test files ask at the same time. */
async function install(spec) {
  const folder = here(`../../.cache/agents/${spec.replace(/.*\//, "").replace("@", "-")}`);
  mkdirSync(folder, { recursive: true });
  const script = `[ -e installed ] || { echo {} > package.json && npm install --prefix . --no-audit --no-fund "$0" && touch installed; }`;
  await execa("flock", [".", "sh", "-c", script, spec], { cwd: folder });
  return folder;
}

/** The model takes one step for each file and command, then says its piece. Every step costs 1,000 tokens in and 100 out. */
export interface ModelRule {
  /** All of these are in the turn's prompt. The first rule that matches is followed. */
  when?: Pattern;
  unless?: Pattern;
  write?: Record<string, string>;
  run?: string | string[];
  say?: string;
  /** Answers with this HTTP error instead. */
  error?: { status: number; type: string; message: string };
}

/**
 * A real agent and a scripted model, in a network namespace that has only loopback. Given a `scratch()`:
 *
 *     const world = await realAgent(box, "claude", [{ when: "greeting", write: { "hi.txt": "hello" }, say: "Added." }]);
 *     await world.run([process.execPath, built("cli.js"), "run", "Add a greeting"], { cwd: repo, input: "done\n" });
 *     expect(world.requests().at(-1).prompt).toContain("Add a greeting");
 *
 * Commands run as root (within a user namespace, if the tests are not run by root), or with `ordinaryUser` as a user
 * without privileges, who is first given the whole box.
 */
export async function realAgent(box, name, rules: ModelRule[], { ordinaryUser = false } = {}) {
  const [aimock, folder] = await Promise.all(["@copilotkit/aimock@1.44.0", agents[name].package].map(install));
  const script = join(box.root, "model-script.json");
  const log = join(box.root, "model-requests.jsonl");
  const follow = (rules: ModelRule[]) => writeFileSync(script, scriptAsJson(rules));
  follow(rules);
  writeFileSync(log, "");
  // Without a sandbox Gemini reads the operator's settings, and not those of its preset.
  write(box.env.HOME, { ".gemini/settings.json": JSON.stringify({ privacy: { usageStatisticsEnabled: false } }) });

  const isRoot = process.getuid() === 0;
  const serve = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, here("scripted-model.mjs")];
  const model = execa("unshare", [isRoot ? "-n" : "-rn", ...serve, aimock, script, log], {
    env: { PATH: `${box.env.PATH}:/usr/sbin:/sbin` },
    extendEnv: false,
  });
  onTestFinished(async () => {
    model.stdin.end();
    await model;
  });
  const [url] = await Promise.race([once(model.stdout, "data"), model]);

  const enter = ["nsenter", "-t", `${model.pid}`, "-n", ...(isRoot ? [] : ["-U", "--preserve-credentials"])];
  const asUser = isRoot
    ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    : ["unshare", "--map-user=65534", "--map-group=65534"];
  const env = {
    ...box.env,
    ...agents[name].env(String(url).trim()),
    PATH: `${join(folder, "node_modules", ".bin")}:${box.env.PATH}`,
  };
  if (ordinaryUser) {
    chmodSync(dirname(built("cli.js")), 0o755);
    // So that the test's own git can still read the repositories that it gave away.
    box.git(box.root, "config", "--global", "safe.directory", "*");
  }

  return {
    env,
    /** Replaces the rules. */
    follow,
    /** Starts a command in the namespace, with execa's options and result. A variable in `env` is added to the box's. */
    run(command: string[], options = {}) {
      const give = ordinaryUser && isRoot ? ["sh", "-c", 'chown -hR 65534:65534 "$0"; exec "$@"', box.root] : [];
      const [program, ...args] = [...give, ...enter, ...(ordinaryUser ? asUser : []), ...command];
      return execa(program, args, { cwd: box.root, ...options, env: { ...env, ...options.env }, extendEnv: false });
    },
    /** Each different credential that the model was sent. */
    keys: () => [...new Set(readFileSync(`${log}.keys`, "utf8").trim().split("\n"))],
    /** Every request, as it was sent. */
    bodies: () => readFileSync(`${log}.bodies`, "utf8").split("\0"),
    /** What the model was asked, less the agent's side calls. `results` holds the output of the turn's steps so far. */
    requests: (): { model: string; prompt: string; history: string; results: string[] }[] =>
      readFileSync(log, "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}
