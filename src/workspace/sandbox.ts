import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { LoopError } from "../errors.js";
import { bubblewrap } from "./sandbox/bubblewrap.js";
import { environment, which } from "./sandbox/environment.js";
import { quote } from "./sandbox/item-access.js";
import { createMounts, operatorHome, readSetting, showsHome } from "./sandbox/mounts.js";
import { type Started, startNamespaced, startWatched, withPipes } from "./sandbox/process-tree.js";
import type { Host, Sandbox, SandboxSettings, SandboxSpec } from "./sandbox/spec.js";
import { srt } from "./sandbox/srt.js";
import { words } from "./sandbox/words.js";

export { itemAccess } from "./sandbox/item-access.js";
export type { Access, Sandbox, SandboxSettings, SandboxSpec } from "./sandbox/spec.js";

const PROGRAMS = { bubblewrap: "bwrap", srt: "srt" };

export function createSandbox(settings: SandboxSettings, host: Host): Sandbox {
  const { kind } = settings;
  const mountsOf = createMounts(settings, host);

  function start(spec: SandboxSpec, stdio: "pipe" | "inherit"): Started {
    mkdirSync(spec.home, { recursive: true });
    const env = environment(spec, settings, host);
    if (kind === "none") return startWatched({ argv: spec.command, cwd: spec.cwd, env }, stdio);
    const program = which(PROGRAMS[kind], host.env);
    if (!program) throw new LoopError("refused", words.missing[kind]);
    switch (kind) {
      case "bubblewrap":
        return startNamespaced(bubblewrap(program, spec, mountsOf(spec), env), stdio);
      case "srt": {
        const rules = { allowedDomains: settings.allowedDomains, hidden: [operatorHome(host), host.home] };
        return startWatched(srt(program, spec, mountsOf(spec), env, rules), stdio);
      }
    }
  }

  async function probe(): Promise<string | null> {
    if (kind === "none") return null;
    if (kind === "bubblewrap" && process.platform !== "linux") return words.linuxOnly;
    if (!which(PROGRAMS[kind], host.env)) return words.missing[kind];
    const tooWide = readSetting(settings, host).find((path) => showsHome(path, host));
    if (tooWide) return words.wholeHome(tooWide);
    const home = mkdtempSync(join(tmpdir(), "the-loop-probe-"));
    try {
      const spec = { command: ["/bin/sh", "-c", ":"], cwd: home, home, write: [], read: [], env: {} };
      const { stderr, exited } = withPipes(start(spec, "pipe"));
      const [said, code] = await Promise.all([text(stderr), exited]);
      return code === 0 ? null : words.broken(kind, said.trim().slice(0, 500));
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  }

  let works = false;
  return {
    kind,
    async problem() {
      const problem = works ? null : await probe();
      works = problem === null;
      return problem;
    },
    which: (program) => which(program, host.env),
    spawn: (spec) => withPipes(start(spec, "pipe")),
    unconfined: () => createSandbox({ ...settings, kind: "none" }, host),
    async interactive(spec) {
      // The command is cut off from the terminal so that it cannot type into it; `script` gives it one of its own.
      const relay = kind !== "none" && process.platform === "linux" && process.stdin.isTTY && which("script", host.env);
      const command = relay ? [relay, "-qec", spec.command.map(quote).join(" "), "/dev/null"] : spec.command;
      return start({ ...spec, command }, "inherit").exited;
    },
  };
}
