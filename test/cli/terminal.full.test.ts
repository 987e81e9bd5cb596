import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { shellWord } from "../../src/shell-word.js";
import { theLoop } from "../support/daemon.js";
import { startGitHub } from "../support/github/index.js";
import { built, scratch, until, write } from "../support/scratch.js";
import { scriptedAgent } from "../support/scripted-agent.js";

const [DOWN, ENTER, CTRL_C] = ["\u001b[B", "\r", "\u0003"];

/** Runs a command on a real terminal, which util-linux's `script` provides. */
function onTerminal(box, args, cwd = box.root) {
  const command = `stty cols 200 rows 50; exec ${[process.execPath, built("cli.js"), ...args].map(shellWord).join(" ")}`;
  const env = { ...box.env, TERM: "xterm", TMPDIR: box.root };
  const child = spawn("script", ["-qec", command, "/dev/null"], { cwd, env });
  onTestFinished(() => void child.kill());
  let [raw, read] = ["", 0];
  child.stdout.setEncoding("utf8").on("data", (text) => (raw += text));
  const screen = () => stripVTControlCharacters(raw);
  const closed = once(child, "close");
  return {
    /** Types `keys` once `text` has newly appeared. */
    async at(text, keys = "") {
      await until(() => screen().includes(text, read)).catch(() => expect(screen().slice(read)).toContain(text));
      read = screen().indexOf(text, read) + text.length;
      child.stdin.write(keys);
    },
    done: closed.then(([code]) => ({ code, screen: screen() })),
  };
}

function shop(rules, kind = "none") {
  const box = scratch();
  const { command } = scriptedAgent(box, rules);
  const loop = theLoop(box, { sandbox: { kind }, agents: { default: "mine", define: { mine: { command } } } });
  return { box, cwd: box.repo(), ...loop };
}

test("in the demo a person unticks phases, asks for a change, approves, and sees their skips in check", async () => {
  const demo = onTerminal(scratch(), ["demo"]);
  await demo.at("Which of the other phases", ` ${DOWN} ${DOWN} ${DOWN}${DOWN} ${ENTER}`);
  await demo.at("Approval needed: `design-approval`");
  await demo.at("Leave it for later", DOWN + ENTER);
  await demo.at("What should change?", `Be brief${ENTER}`);
  // The scripted agent changes nothing, so the request that was made still stands.
  await demo.at("Approve the design and the testing plan");
  await demo.at("Leave it for later", ENTER);
  await demo.at("Approval needed: `human-approval`");
  await demo.at("Leave it for later", ENTER);
  await demo.at("The dashboard stays up", ENTER);
  const { code, screen } = await demo.done;
  expect(code).toBe(0);
  expect(screen.match(/skipped by declaration/g)).toHaveLength(3);
  expect(screen).toMatch(/design-critic-review +pass/);
});

test("init suggests keeping the record aside, and takes several logins", async () => {
  const forge = await startGitHub();
  const repo = await forge.createRepo({ files: { Makefile: "test:\n\ttrue\n" } });
  const box = scratch();
  Object.assign(box.env, forge.env);
  write(box.home, { "cli-config.yaml": JSON.stringify({ trackers: forge.trackers }) });
  const cwd = box.repo({ Makefile: "test:\n\ttrue\n" });
  box.git(cwd, "remote", "add", "origin", repo.cloneUrl);

  const init = onTerminal(box, ["init"], cwd);
  await init.at("keep its record", ENTER);
  await init.at("Whose comments", `, @alice, bob${ENTER}`);
  await init.done;
  const read = (...path) => parse(readFileSync(join(...path), "utf8"));
  expect(read(cwd, ".the-loop/harness-config.yaml").workflow.record).toBe("aside");
  expect(read(box.home, "cli-config.yaml").routing.authorizedUsers).toEqual(["bot", "alice", "bob"]);
});

test("without a sandbox run asks about permissions, and its prompt gives way to an answer from elsewhere", async () => {
  const { box, cwd, cli, json } = shop([{ ask: "rm -rf build", write: { "hi.txt": "hi" }, say: "I got {output}." }]);
  const run = onTerminal(box, ["run", "Say hello"], cwd);
  await run.at("asks for: rm -rf build", "n");
  await run.at("I got reject_once.");
  await run.at("Leave it for later");
  await cli(["comment", "1", "done"], { cwd });
  expect(await run.done).toMatchObject({ code: 0, screen: expect.stringContaining("git merge the-loop/issue-1") });

  const second = onTerminal(box, ["run", "Say it again"], cwd);
  await second.at("asks for: rm -rf build", CTRL_C);
  expect((await second.done).code).toBe(130);
  expect(await json(["show", "2"], { cwd })).toMatchObject({ status: "working", currentNode: "work" });
});

test("on a terminal start says what to do next, and its log is not JSON", async () => {
  const { box, cwd, cli } = shop([{}]);
  const daemon = onTerminal(box, ["start"]);
  await daemon.at("comment on a ticket");
  await cli(["run", "Say hello"], { cwd });
  await daemon.at("local:shop#1 graph.parked node=review", CTRL_C);
  expect(await daemon.done).toMatchObject({ code: 0, screen: expect.not.stringContaining('"level"') });
});

test("attach opens a shell that sees the checkout, and not the operator's home", async () => {
  const { box, cwd, cli } = shop([{ write: { "hi.txt": "hello there\n" } }], "bubblewrap");
  write(box.env.HOME, { canary: "chirp\n" });
  await cli(["run", "Say hello"], { cwd });
  const shell = onTerminal(box, ["attach", "1"], cwd);
  await shell.at("inside bubblewrap", `cat hi.txt ${box.env.HOME}/canary; exit${ENTER}`);
  const { code, screen } = await shell.done;
  expect(code).toBe(0);
  expect(screen).toMatch(/hello there.*No such file.*the-loop resume/s);
  expect(screen).not.toContain("chirp");
});

test("at the end of its input run leaves the gate open, and attach hands changes back on resume", async () => {
  const { box, cwd, cli, json } = shop([{ when: "Carry on" }, { write: { "hi.txt": "hi\n" } }]);
  const left = await cli(["run", "Say hello"], { cwd });
  expect(left).toMatchObject({ code: 0, stdout: expect.stringContaining("waiting at review") });
  expect(left.stderr).toContain('the-loop comment local:shop#1 "done" --wait');

  const attached = await cli(["attach", "1"], { cwd, input: "cat hi.txt; echo mine > mine.txt\n" });
  expect(attached).toMatchObject({ code: 0, stdout: "hi\n", stderr: expect.stringContaining("the-loop resume") });
  expect(await json(["show", "1"], { cwd })).toMatchObject({ status: "paused" });
  await cli(["comment", "1", "the-loop resume"], { cwd });
  await cli(["comment", "1", "Carry on"], { cwd });
  expect(box.git(cwd, "show", "the-loop/issue-1:mine.txt")).toBe("mine");
  expect((await cli(["logs", "1"], { cwd })).stdout).toContain("[tool] Write hi.txt");
});
