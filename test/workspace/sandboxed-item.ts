import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox, itemAccess } from "../../src/workspace/sandbox.js";
import { scratch, until, write } from "../support/scratch.js";

export function program(folder, name, body) {
  write(folder, { [name]: `#!/bin/sh\n${body}\n` });
  chmodSync(join(folder, name), 0o755);
}

/** An item in a scratch home. `sh` runs a script in its checkout, under the sandbox of that kind. */
export function sandboxedItem(path = "") {
  const s = scratch();
  s.env.PATH = `${path}:${s.env.PATH}`;
  const settings = { read: [], passEnv: [], allowedDomains: [] };
  const host = { home: s.home, env: s.env, secretEnv: [] };
  const item = { ...itemAccess(s.home, "local:shop#1", "local:shop"), home: join(s.home, "agent-home") };
  mkdirSync(item.cwd);
  const spec = (script) => ({ ...item, command: ["sh", "-c", script] });
  const sandbox = (kind) => createSandbox({ ...settings, kind }, host);
  const sh = async (kind, script) => {
    const child = sandbox(kind).spawn(spec(script));
    child.stdin.end();
    const [out] = await Promise.all([text(child.stdout), text(child.stderr), child.exited]);
    return out.trim();
  };

  /** Starts the script from a process of its own, which stands for the daemon. */
  const daemon = async (kind, script) => {
    const outfile = join(s.root, "daemon", "main.mjs");
    const contents = `import { createSandbox } from "./src/workspace/sandbox.js";
      const [settings, host, spec] = ${JSON.stringify([{ ...settings, kind }, host, spec(script)])};
      createSandbox(settings, host).spawn(spec).stdout.pipe(process.stdout);`;
    const banner = { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' };
    await build({
      stdin: { contents, resolveDir: "." },
      outfile,
      banner,
      bundle: true,
      format: "esm",
      platform: "node",
    });
    const child = spawn(process.execPath, [outfile], { env: s.env });
    onTestFinished(() => void child.kill("SIGKILL"));
    return child;
  };
  return { ...s, settings, host, item, spec, sandbox, sh, daemon };
}

/**
 * A script whose children try to outlive it, each in a new session: one orphaned, one with an empty environment.
 * `alive` counts them by a word that only their command lines hold.
 */
export function stragglers(folder) {
  const word = randomUUID();
  write(folder, {
    "stragglers.cjs": `
      const { spawn } = require("node:child_process");
      const stay = "while [ -f stragglers.cjs ]; do sleep 1; done";
      const options = { detached: true, stdio: "ignore" };
      spawn("/bin/sh", ["-c", 'sh -c "$0" ${word} &', stay], options).on("exit", () => {
        spawn("/bin/sh", ["-c", stay, "${word}"], { ...options, env: { PATH: process.env.PATH } });
      });
      setInterval(() => {}, 1000);`,
  });
  const commandLine = (pid) => readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "");
  const alive = async () => {
    const lines = await Promise.all(readdirSync("/proc").filter(Number).map(commandLine));
    return lines.filter((line) => line.endsWith(`\0${word}\0`)).length;
  };
  return { script: "node stragglers.cjs", alive };
}

/** The two ways in which a command's whole process tree must end. */
export function endsWholeTree(kind, path = "") {
  test.runIf(process.platform === "linux")(`${kind}: kill ends the whole process tree`, async () => {
    const c = sandboxedItem(path);
    const { script, alive } = stragglers(c.item.cwd);
    const child = c.sandbox(kind).spawn(c.spec(script));
    await until(async () => (await alive()) === 2);
    await child.kill();
    expect(await child.exited).toBeNull();
    await until(async () => (await alive()) === 0, 10_000);
  });

  test.runIf(process.platform === "linux")(`${kind}: the daemon's death ends the whole process tree`, async () => {
    const c = sandboxedItem(path);
    const { script, alive } = stragglers(c.item.cwd);
    const daemon = await c.daemon(kind, script);
    await until(async () => (await alive()) === 2);
    daemon.kill("SIGKILL");
    await until(async () => (await alive()) === 0, 10_000);
  });
}

export async function socketFile(path) {
  const server = createServer((socket) => socket.end("canary")).listen(path);
  await once(server, "listening");
  onTestFinished(() => void server.close());
}
