import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { within } from "../../src/workspace/paths.js";
import { createMounts } from "../../src/workspace/sandbox/mounts.js";
import { until } from "../support/scratch.js";
import { endsWholeTree, program, sandboxedItem, stragglers } from "./sandboxed-item.js";

test("the environment is an allow-list, and a secret does not pass even when it is listed", async () => {
  const c = sandboxedItem("relative");
  Object.assign(c.env, { OTHER: "x", PASSED: "x", TOKEN: "x", LANG: "C", HTTPS_PROXY: "http://a:x@proxy.invalid" });
  c.settings.passEnv.push("PASSED", "TOKEN");
  c.host.secretEnv.push("TOKEN");
  const script = "echo $OTHER,$PASSED,$TOKEN,$LANG,$HTTPS_PROXY,$THE_LOOP_HOME,$HOME; command -v the-loop; echo $PATH";
  const [values, command, path] = (await c.sh("none", script)).split("\n");
  expect([values, command]).toEqual([`,x,,C,,,${c.env.HOME}`, join(c.item.env.PATH, "the-loop")]);
  expect(path).not.toContain("relative");
});

test("the system's own secrets and sockets are in no folder that is shown", () => {
  const c = sandboxedItem("/:/etc:/run:/tmp");
  const mounts = createMounts({ ...c.settings, kind: "bubblewrap" }, c.host)(c.spec(""));
  const shows = (path) => mounts.findLast((mount) => within(path, mount.path))?.how ?? "hide";
  const paths = ["/etc/shadow", "/etc/ssl/private/key", "/etc/ssh/key", "/run/a.sock", "/tmp/a", "/usr/bin/env"];
  expect(paths.map(shows)).toEqual(["hide", "hide", "hide", "hide", "hide", "read"]);
});

test.runIf(process.platform === "linux")("a sandbox that does not work gives the fix, and is tried again", async () => {
  const c = sandboxedItem();
  c.env.PATH = join(c.root, "bin");
  const sandbox = c.sandbox("bubblewrap");
  expect(await sandbox.problem()).toContain("apt install bubblewrap");
  expect(await c.sandbox("srt").problem()).toContain("npm install -g");
  program(c.env.PATH, "bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
  expect(await sandbox.problem()).toContain("AppArmor");
  program(c.env.PATH, "bwrap", "exit 0");
  expect(await sandbox.problem()).toBeNull();
  c.settings.read.push("~");
  expect(await c.sandbox("bubblewrap").problem()).toContain("whole home folder");
});

endsWholeTree("none");

test.runIf(process.platform === "linux")("the stragglers do outlive a plain kill of their process group", async () => {
  const c = sandboxedItem();
  const { script, alive } = stragglers(c.item.cwd);
  const child = spawn("sh", ["-c", script], { cwd: c.item.cwd, env: c.env, detached: true });
  await until(async () => (await alive()) === 2);
  process.kill(-child.pid, "SIGKILL");
  await once(child, "exit");
  expect(await alive()).toBeGreaterThanOrEqual(2);
});
