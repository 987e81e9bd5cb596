import type { Ports } from "./ports/ports.js";

/** `ports`, with `confirm` awaited before each call that the world outside would see. */
export function fenced(ports: Ports, confirm: () => Promise<void>): Ports {
  function guard<T extends object>(target: T, writes: (keyof T)[]): T {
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
    tracker(repo) {
      const tracker = ports.tracker(repo);
      const forge = tracker.forge && guard(tracker.forge, ["openPull", "finishPull", "postReview", "setStatus"]);
      return guard({ ...tracker, forge }, ["post", "edit", "remove", "acknowledge", "setLabel"]);
    },
    workspace: (site) => guard(ports.workspace(site), ["push"]),
    notifiers: guard(ports.notifiers, Object.keys(ports.notifiers)),
  };
}
