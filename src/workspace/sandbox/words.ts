const OR_NONE = "To run agents with your own rights instead, set `sandbox.kind: none` in the config.";
const INSTALL_SRT = "`npm install -g @anthropic-ai/sandbox-runtime@0.0.78`";
const APPARMOR =
  "On Ubuntu, give `bwrap` an AppArmor profile that allows `userns`, or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`.";

export const words = {
  linuxOnly: `bubblewrap runs only on Linux. Run ${INSTALL_SRT} and set \`sandbox.kind: srt\` in the config. ${OR_NONE}`,
  missing: {
    bubblewrap: `bubblewrap is not installed: \`bwrap\` is not on PATH. Install it with \`sudo apt install bubblewrap\` or \`sudo dnf install bubblewrap\`. ${OR_NONE}`,
    srt: `The srt sandbox is not installed: \`srt\` is not on PATH. Run ${INSTALL_SRT}; on Linux it also needs bubblewrap, socat and ripgrep. ${OR_NONE}`,
  },
  wholeHome: (path: string) =>
    `\`sandbox.read\` names ${path}, which would show agents your whole home folder. List only the folders that they need.`,
  broken(kind: string, said: string) {
    if (/mount proc/i.test(said)) {
      return `The ${kind} sandbox cannot mount a /proc of its own (${said}). That happens in a container whose /proc is partly masked. Start it with \`--security-opt systempaths=unconfined\` (Docker), \`--security-opt unmask=ALL\` (Podman) or \`procMount: Unmasked\` (Kubernetes). ${OR_NONE}`;
    }
    if (/loopback|RTM_NEW/.test(said)) {
      return `The ${kind} sandbox may not set up a network of its own here (${said}). ${APPARMOR} ${OR_NONE}`;
    }
    return /namespace|uid map|not permitted|permission denied/i.test(said)
      ? `The ${kind} sandbox may not make user namespaces here (${said}). ${APPARMOR} Elsewhere, set the sysctl \`user.max_user_namespaces\` above 0; a container must be started with them allowed. ${OR_NONE}`
      : `The ${kind} sandbox does not start (${said}). Install what it lacks, then run \`the-loop doctor\`. ${OR_NONE}`;
  },
  serviceEnded: (name: string) =>
    `The service ${name} failed before it was ready. Check its entry in commands.services.`,
  serviceNotReady: (name: string, seconds: number) =>
    `The service ${name} was not ready after ${seconds} seconds. Check its entry in commands.services.`,
};
