import { statSync } from "node:fs";
import type { Mount } from "./mounts.js";
import type { SandboxSpec } from "./spec.js";

const ISOLATION = `--unshare-user-try --unshare-pid --unshare-ipc --unshare-uts --unshare-cgroup-try --cap-drop ALL
  --die-with-parent --new-session --info-fd 3`.split(/\s+/);
/** What covers a hidden folder needs room only for the mount points below it. */
const COVER_BYTES = 2 ** 20;

interface Options {
  ownNetwork: boolean;
  /** In bytes. Without it, each tmpfs may take half of the machine's memory. */
  tmpfsSize: number | null;
}

/** The command line, which writes the number of the sandbox's first process to descriptor 3. */
export function bubblewrap(program: string, spec: SandboxSpec, mounts: Mount[], options: Options): string[] {
  const { ownNetwork, tmpfsSize } = options;
  const tmpfs = (path: string, size = tmpfsSize) => [...(tmpfsSize ? ["--size", String(size)] : []), "--tmpfs", path];

  function flags(mount: Mount): string[] {
    switch (mount.how) {
      case "read":
        return ["--ro-bind-try", mount.path, mount.path];
      case "write":
        return ["--bind", mount.path, mount.path];
      case "link":
        return ["--symlink", mount.target, mount.path];
      case "hide":
        return statSync(mount.path).isDirectory()
          ? tmpfs(mount.path, COVER_BYTES)
          : ["--ro-bind", "/dev/null", mount.path];
    }
  }

  return [
    program,
    ...ISOLATION,
    ...(ownNetwork ? ["--unshare-net"] : []),
    ...(tmpfsSize ? tmpfs("/") : []),
    ...["--proc", "/proc", "--dev", "/dev", ...tmpfs("/tmp"), "--dir", "/var/tmp"],
    // The tmpfs of /dev cannot be given a size.
    ...(tmpfsSize ? [...tmpfs("/dev/shm"), "--remount-ro", "/dev"] : []),
    // Under a daemon that runs as root, these files would obey the command even with no capability left.
    ...["/proc/sys", "/proc/sysrq-trigger"].flatMap((path) => ["--ro-bind-try", path, path]),
    ...mounts.flatMap(flags),
    ...["--chdir", spec.cwd, "--", ...spec.command],
  ];
}
