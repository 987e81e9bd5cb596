import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Mount } from "./mounts.js";
import type { HostCommand, SandboxSpec } from "./spec.js";
import { modulesOf } from "./toolchains.js";

/** srt lets every command write here, so items could meet in it. */
const SHARED = ["/tmp/claude", "/private/tmp/claude"];
/** Programs on macOS need more of the system than a list can name, so there it is people's data that is hidden. */
const MAC_DATA = ["/Users", "/Volumes", "/private/tmp", "/private/var/folders", "/private/var/root"];

export function srt(
  program: string,
  spec: SandboxSpec,
  mounts: Mount[],
  env: Record<string, string>,
  rules: { allowedDomains: string[]; hidden: string[] },
): HostCommand {
  // srt makes its sockets here, and a socket's path must be short.
  const scratch = realpathSync(mkdtempSync("/tmp/the-loop-srt-"));
  const tmp = join(scratch, "tmp");
  mkdirSync(tmp);
  const paths = (...hows: Mount["how"][]) => mounts.filter(({ how }) => hows.includes(how)).map(({ path }) => path);
  const installed = realpathSync(program);
  const settings = join(scratch, "settings.json");
  writeFileSync(
    settings,
    JSON.stringify({
      network: { allowedDomains: rules.allowedDomains, deniedDomains: [], allowLocalBinding: true },
      filesystem: {
        denyRead: [...(process.platform === "darwin" ? [...MAC_DATA, ...rules.hidden] : ["/"]), ...paths("hide")],
        allowRead: [...paths("read", "write", "link"), scratch, modulesOf(installed) ?? dirname(dirname(installed))],
        allowWrite: [...paths("write"), tmp],
        denyWrite: SHARED,
      },
      allowPty: true,
    }),
  );
  // srt leaves placeholder dotfiles where it starts and follows paths under its HOME, so both are out of the command's reach.
  const enter = ["/bin/sh", "-c", 'cd "$1" && HOME=$2 && shift 2 && exec "$@"', "sh", spec.cwd, env.HOME ?? spec.home];
  return {
    argv: [process.execPath, installed, "--settings", settings, "--", ...enter, ...spec.command],
    cwd: scratch,
    env: { ...env, HOME: scratch, TMPDIR: scratch, CLAUDE_CODE_TMPDIR: tmp },
    scratch,
  };
}
