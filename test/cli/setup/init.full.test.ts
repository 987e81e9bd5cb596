import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { parseRepoConfig, REPO_CONFIG_FILE } from "../../../src/config/repo.js";
import { theLoop } from "../../support/daemon.js";
import { startGitHub } from "../../support/github/index.js";
import { startGitLab } from "../../support/gitlab/index.js";
import { scratch, write } from "../../support/scratch.js";
import { newMachine, said } from "./machine.js";

const read = (...path) => readFileSync(join(...path), "utf8");

async function siteThat(answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

it("has the runner write a report, which doctor finds, and misses once the command no longer writes it", async () => {
  const box = scratch();
  const dir = box.repo({
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "sums.test.js": 'require("node:test").test("adds", () => {});',
  });
  const loop = theLoop(box, { agents: { default: "mine", define: { mine: { command: ["sh"] } } } });
  await loop.cli(["init", "--yes"], { cwd: dir });
  const { commands } = parseRepoConfig(read(dir, REPO_CONFIG_FILE), "h");
  expect(commands.report).toBe("junit.xml");

  const doctor = (test) => {
    write(dir, { [REPO_CONFIG_FILE]: JSON.stringify({ commands: { test, report: commands.report } }) });
    return loop.json(["doctor"], { cwd: dir });
  };
  expect(said(await doctor(commands.test), "ok")).toContain("npm test` passed");
  expect(said(await doctor("true"), "fail")).toContain("`junit.xml` is missing");
});

it("sets up a repository with no remote, and says how to install what is missing", async () => {
  const machine = newMachine();
  const dir = machine.repo({ "go.mod": "module shop\n", "cmd/main.go": "", "examples/a/go.mod": "" });
  const { code, stdout } = await machine.cli(["init"], { cwd: join(dir, "cmd") });

  expect(code).toBe(0);
  expect(machine.config().repos).toEqual([]);
  expect(parseRepoConfig(read(dir, REPO_CONFIG_FILE), "h").commands.test).toBe("go test ./...");
  expect(stdout).toMatch(/need go, which is not on PATH.*Left out of commands.test, as examples.*: examples\//s);
  expect(stdout).toContain("npm install -g @agentclientprotocol/claude-agent-acp");
  expect(stdout).toMatch(/apt install bubblewrap|sandbox-runtime/);
  expect(stdout.trimEnd().split("\n").at(-1)).toContain('the-loop run "');
  for (const file of [machine.file, join(dir, REPO_CONFIG_FILE)]) {
    const [, schema] = /^# yaml-language-server: \$schema=(.*)/.exec(read(file));
    expect(JSON.parse(read(dirname(file), schema)).title).toContain("the-loop");
  }
});

it("finds unittest's tests in a project that has no project file", async () => {
  const machine = newMachine();
  const dir = machine.repo({ "ledger.py": "", "tests/test_ledger.py": "import unittest\r\n" });
  await machine.cli(["init", "--yes"], { cwd: dir });
  expect(read(dir, REPO_CONFIG_FILE)).toContain("test: python3 -m unittest discover -s tests\n");
});

it("picks the agent that is ready, and overwrites nothing", async () => {
  const machine = newMachine({ scripts: { "claude-agent-acp": "", gemini: "" }, env: { GEMINI_API_KEY: "made-up" } });
  const mine = "# yaml-language-server: $schema=./harness-config.schema.json\ncommands: {test: mine}\n";
  const dir = machine.repo({ "go.mod": "", [REPO_CONFIG_FILE]: mine });
  write(machine.root, { precious: "keep" });
  symlinkSync(join(machine.root, "precious"), join(dir, ".the-loop/harness-config.schema.json"));
  await machine.cli(["init", "--yes"], { cwd: dir });
  const again = await machine.json(["init", "--yes"], { cwd: dir });

  expect(machine.config().agents.default).toBe("gemini");
  expect(again.files.map((file) => file.action)).toEqual(["kept", "kept"]);
  expect([read(dir, REPO_CONFIG_FILE), read(machine.root, "precious")]).toEqual([mine, "keep"]);
});

it("authorizes the gh login and not the bot, and adds a second repository beside the first", async () => {
  const github = await startGitHub();
  const [shop, second] = [await github.createRepo(), await github.createRepo()];
  const machine = newMachine({ scripts: { gh: `echo ${github.tokens.alice}` }, env: github.env });
  write(machine.home, { "cli-config.yaml": `# Ours\ntrackers: ${JSON.stringify(github.trackers)}\n` });

  const dir = machine.cloneOf(shop.cloneUrl);
  const first = await machine.json(["init", "--repo", dir]);
  expect(said(first, "ok")).toContain("github:acme/shop, as bot");
  expect(said(first, "warn")).not.toContain("bot account");
  expect(first.next.at(-1)).toContain(
    `as alice, on a ticket at ${github.site}/acme/shop/issues, comment \`the-loop do\``,
  );
  expect(first.next.at(-1)).toMatch(/`the-loop do`.*`the-loop plan`.*`the-loop start`/);
  expect(parseRepoConfig(read(dir, REPO_CONFIG_FILE), "h").workflow.status).toBe(true);

  const again = await machine.json(["init", "--repo", dir]);
  expect(again.next.join()).toContain("Commit .the-loop/");

  const { files } = await machine.json(["init", "--repo", machine.cloneOf(second.cloneUrl, "second")]);
  expect(files[0]).toMatchObject({ action: "updated", changes: [`added ${second.ref} to repos`] });
  expect(machine.config()).toMatchObject({ repos: [shop.ref, second.ref], routing: { authorizedUsers: ["alice"] } });
  expect(read(machine.file)).toContain("# Ours");
});

it("recognises Enterprise Server, and does not send it the token for github.com", async () => {
  const credentials = [];
  const site = await siteThat((request, response) => {
    credentials.push(request.headers.authorization);
    response.writeHead(401, { "x-github-enterprise-version": "3.15.0" }).end();
  });
  const machine = newMachine({ env: { GITHUB_TOKEN: "made-up" } });
  const result = await machine.json(["init", "--repo", machine.cloneOf(`${site}/acme/shop.git`)]);

  expect(machine.config().trackers.github.url).toBe(`${site}/api/v3`);
  expect(said(result, "fail")).toMatch(/Put a token in GH_ENTERPRISE_TOKEN.*routing\.authorizedUsers/s);
  expect(new Set(credentials)).toEqual(new Set([undefined]));
});

it("recognises a self-managed GitLab, and a project in nested groups", async () => {
  const gitlab = await startGitLab();
  const repo = await gitlab.createRepo();
  const machine = newMachine({ env: gitlab.env });
  const result = await machine.json(["init", "--repo", machine.cloneOf(repo.cloneUrl)]);

  expect(machine.config()).toMatchObject({ repos: ["gitlab:acme/platform/shop"], trackers: gitlab.trackers });
  expect(said(result, "ok")).toContain("gitlab:acme/platform/shop, as bot");
  expect(said(await machine.json(["doctor"], { env: { GITLAB_TOKEN: "stale" } }), "fail")).toContain("GITLAB_TOKEN");
});

it("keeps tickets local when origin is no forge that it knows, and does not repeat its password", async () => {
  const site = await siteThat((_, response) => response.end("<html>Welcome</html>"));
  const machine = newMachine();
  const dir = machine.cloneOf(`${site.replace("//", "//alice:made-up@")}/acme/shop.git`);
  const { stdout } = await machine.cli(["init", "--repo", dir]);

  expect(stdout).toContain("did not answer as GitHub, Gitea, Forgejo or GitLab");
  expect(stdout).not.toContain("made-up");
  expect(machine.config().repos).toEqual([]);
});

it("writes nothing outside a repository, or beside a broken config", async () => {
  const machine = newMachine();
  expect(await machine.cli(["init"])).toMatchObject({ code: 2, stderr: expect.stringContaining("git init") });
  const dir = machine.repo({ [REPO_CONFIG_FILE]: "comands: {}" });
  expect(await machine.cli(["init", "--repo", dir])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("comands"),
  });
  expect(existsSync(machine.file)).toBe(false);
});

it("names the rule by which git would ignore the config", async () => {
  const box = scratch();
  const dir = box.repo({ "README.md": "" });
  write(dir, { ".gitignore": "*.log\n.*\n" });
  const { stdout } = await theLoop(box).cli(["init", "--yes"], { cwd: dir });
  expect(stdout).toContain("by the rule .gitignore:2:.*");
});

it("says when the set-up cannot be shared", async () => {
  const machine = newMachine();
  const warnings = async (prepare) => {
    const manifest = { scripts: { test: "vitest", prepare }, devDependencies: { vitest: "4" } };
    const dir = machine.repo({ "package.json": JSON.stringify(manifest) }, prepare);
    return said(await machine.json(["init", "--yes", "--repo", dir]), "warn");
  };
  expect(await warnings("tsc")).toContain("runs again for each commit");
  expect(await warnings("husky")).not.toContain("runs again for each commit");
});
