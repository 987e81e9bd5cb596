import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { asset } from "../../assets.js";
import type { LoopFiles } from "../../process/compile/problem.js";

const textOf = (file: string): string | null =>
  statSync(file, { throwIfNoEntry: false })?.isFile()
    ? new TextDecoder().decode(readFileSync(file)).replace(/\r\n/g, "\n")
    : null;

/** The part of a slash command that is the daemon's prompt: all between its front matter and its "By hand" section. */
const loadBrief = (command: string): string | null =>
  textOf(asset(`commands/${command}.md`))
    ?.replace(/^---\n.*?\n---\n/s, "")
    .replace(/^## By hand.*/ms, "")
    .trim() ?? null;

export const loadTemplate = (name: string): string => textOf(asset(`templates/${name}`)) ?? "";

/** `onRead` is told of each file beside the loop that is asked for. */
export const filesOf = (loopFile: string, onRead?: (file: string) => void): LoopFiles => ({
  command: loadBrief,
  template: loadTemplate,
  beside(path) {
    const file = resolve(dirname(loopFile), path);
    onRead?.(file);
    return textOf(file);
  },
});
