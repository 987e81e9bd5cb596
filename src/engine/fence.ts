import type { Ports } from "./ports/ports.js";

const COMMENT_WRITES = ["post", "edit", "remove", "acknowledge", "setLabel"] as const;
const PULL_WRITES = ["openPull", "finishPull", "reply", "postReview", "setStatus", "stopAutoMerge"] as const;

/** `ports`, with `confirm` awaited before each call that the world outside would see. */
export function fenced(ports: Ports, confirm: () => Promise<void>): Ports {
  function guard<T extends object>(target: T, writes: readonly (keyof T)[]): T {
    return new Proxy(target, {
      get(_, name) {
        const member = target[name as keyof T];
        if (typeof member !== "function" || !writes.includes(name as keyof T)) return member;
        return (...args: unknown[]) => confirm().then(() => member.apply(target, args));
      },
    });
  }

  return {
    ...ports,
    source(name) {
      const { tracker, codeHost, ...rest } = ports.source(name);
      const forge = codeHost?.forge && { ...codeHost.forge, comments: guard(codeHost.forge.comments, COMMENT_WRITES) };
      return {
        tracker: guard(tracker, [...COMMENT_WRITES, "showPhase", "finish"]),
        codeHost: codeHost && { ...codeHost, forge: forge ? guard(forge, PULL_WRITES) : null },
        ...rest,
      };
    },
    workspace: (site) => guard(ports.workspace(site), ["push"]),
    notifiers: guard(ports.notifiers, Object.keys(ports.notifiers)),
  };
}
