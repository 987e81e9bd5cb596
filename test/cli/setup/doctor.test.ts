import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { REPO_CONFIG_FILE } from "../../../src/config/repo.js";
import { theLoop } from "../../support/daemon.js";
import { startGitHub } from "../../support/github/index.js";
import { scratch, write } from "../../support/scratch.js";
import { newMachine, said } from "./machine.js";

const agents = { default: "mine", define: { mine: { command: ["sh"] } } };

it("runs the set-up and then the tests on a copy, and leaves nothing behind", async () => {
  const box = scratch();
  const dir = box.repo({ [REPO_CONFIG_FILE]: "commands: {setup: touch built, test: test -f built}" });
  const { code, stdout } = await theLoop(box, { agents }).cli(["doctor"], { cwd: dir });

  expect(stdout).toContain("`test -f built` passed");
  expect(stdout).toContain("sandbox.kind is none");
  expect([code, box.git(dir, "status", "--short"), readdirSync(box.home)]).toEqual([0, "", ["cli-config.yaml"]]);
});

it("fails tests that lean on an ignored file, and shows their output", async () => {
  const box = scratch();
  const dir = box.repo({ ".gitignore": "settings.local\n" });
  write(dir, {
    "settings.local": "",
    [REPO_CONFIG_FILE]:
      "commands: {test: echo SELF_SIGNED_CERT_IN_CHAIN; ls settings.local}\ninstructions: [GONE.md]\nreviewers: [bob]\nnotes: x",
  });
  const { code, stdout } = await theLoop(box, { agents }).cli(["doctor"], { cwd: dir });

  expect(code).toBe(1);
  expect(stdout).toMatch(/failed on a clean copy.*No such file/s);
  expect(stdout).toContain("NODE_EXTRA_CA_CERTS");
  expect(stdout).toContain("instructions names GONE.md");
  expect(stdout).toContain("are ignored: reviewers, notes");
});

it("gives the fix for every failure at once", async () => {
  const machine = newMachine();
  machine.configure({
    repos: ["gitea:acme/shop"],
    trackers: { gitea: { url: "http://127.0.0.1:1" } },
    webhooks: { enabled: true },
    agents: { critic: "codex" },
    sandbox: {},
  });
  const result = await machine.json(["doctor", "--repo", machine.repo({ "go.mod": "" })]);

  expect(result.ok).toBe(false);
  for (const fix of [
    "put it in GITEA_TOKEN",
    "routing.authorizedUsers",
    "THE_LOOP_WEBHOOK_SECRET is not set",
    "codex-acp@",
    "sandbox.kind",
  ]) {
    expect(said(result, "fail")).toContain(fix);
  }
  expect(said(result, "skip")).toContain("Not run");
});

it("warns of a token that is the operator's own or cannot read checks, and fails one that cannot push", async () => {
  const github = await startGitHub();
  const { ref } = await github.createRepo();
  github.deny("checks");
  const loop = theLoop(scratch(), {
    repos: [ref],
    trackers: github.trackers,
    routing: { authorizedUsers: ["Alice"] },
    agents,
  });

  const own = await loop.json(["doctor"], { env: github.envOf("alice") });
  expect(own.ok).toBe(true);
  expect(said(own, "warn")).toMatch(/cannot read check runs.*takes commands from alice.*If that is a bot/s);
  expect(said(await loop.json(["doctor"], { env: github.envOf("mallory") }), "fail")).toContain("mallory cannot push");
});

it("exits with 2 for a bad config", async () => {
  const { code, stdout } = await theLoop(scratch(), { limts: {} }).cli(["doctor"]);
  expect(code).toBe(2);
  expect(stdout).toMatch(/cli-config\.yaml:\d+: limts is not a key\. Did you mean limits\?/);
});
