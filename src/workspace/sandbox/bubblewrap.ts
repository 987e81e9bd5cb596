import { statSync } from "node:fs";
import type { Mount } from "./mounts.js";
import type { HostCommand, SandboxSpec } from "./spec.js";

const ISOLATION = `--unshare-user-try --unshare-pid --unshare-ipc --unshare-uts --unshare-cgroup-try --cap-drop ALL
  --die-with-parent --new-session --proc /proc --dev /dev --tmpfs /tmp --dir /var/tmp`.split(/\s+/);

function flags(mount: Mount): string[] {
  switch (mount.how) {
    case "read":
      return ["--ro-bind-try", mount.path, mount.path];
    case "write":
      return ["--bind", mount.path, mount.path];
    case "link":
      return ["--symlink", mount.target, mount.path];
    case "hide":
      return statSync(mount.path).isDirectory() ? ["--tmpfs", mount.path] : ["--ro-bind", "/dev/null", mount.path];
  }
}

export function bubblewrap(
  program: string,
  spec: SandboxSpec,
  mounts: Mount[],
  env: Record<string, string>,
): HostCommand {
  // Under a daemon that runs as root, these files would obey the command even with no capability left.
  const kernel = ["/proc/sys", "/proc/sysrq-trigger"].flatMap((path) => ["--ro-bind-try", path, path]);
  return {
    argv: [program, ...ISOLATION, ...kernel, ...mounts.flatMap(flags), "--chdir", spec.cwd, "--", ...spec.command],
    cwd: "/",
    env,
  };
}
