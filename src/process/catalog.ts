import { LoopError } from "../errors.js";
import type { Loop } from "./loop.js";

/** Finding a loop among those that can be armed. */

export const isInner = (loop: Loop): boolean => loop.armedOn.includes("inner");

/** By its full or its short name. */
export const findLoop = (loops: Loop[], name: string): Loop | undefined =>
  loops.find((loop) => loop.name === name || loop.alias === name);

export function loopNamed(loops: Loop[], name: string): Loop {
  const loop = findLoop(loops, name);
  if (loop) return loop;
  const names = loops.map(({ name, alias }) => alias ?? name);
  throw new LoopError("misuse", `There is no loop "${name}". Use one of: ${names.join(", ")}.`);
}

/** The loop of an item for which none was named. */
export function defaultLoop(loops: Loop[], inner = false): Loop {
  const loop = loops.find((loop) => (inner ? isInner(loop) : loop.isDefault));
  if (!loop) throw new Error("No shipped loop is the default");
  return loop;
}

/** The loop that a command arms on a ticket or a pull request. */
export const loopArmedBy = (loops: Loop[], command: string): Loop | undefined =>
  loops.find((loop) => loop.command === command && !isInner(loop));

export const isOfferedIn = ({ on }: Loop, repo: string): boolean =>
  on.repos?.some((listed) => listed.toLowerCase() === repo.toLowerCase()) ?? true;

/** The loop that an item walks when `name` is asked for. */
export function resolveOuterLoop(loops: Loop[], name: string | undefined): { loop: Loop; warning: string | null } {
  const found = name ? findLoop(loops, name) : defaultLoop(loops);
  if (found && !isInner(found)) return { loop: found, warning: null };
  const loop = defaultLoop(loops);
  return { loop, warning: `${JSON.stringify(name)} is not a loop for a work item, so ${loop.name} is used.` };
}
