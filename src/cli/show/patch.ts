import { paint, plain } from "../output.js";

const PATCH_STYLES = { "+": "green", "-": "red", "@": "cyan", d: "bold" } as const;

const BOOKKEEPING = /^diff --git .*\/(graph-state\.json|execution-log\.md)\n/;

/** A diff in colour, without the state file and the execution log, which would bury the change. */
export function patchText(patch: string): string {
  const files = plain(patch).split(/^(?=diff --git )/m);
  return files
    .filter((file) => !BOOKKEEPING.test(file))
    .join("")
    .replace(/^([-+@d]).*$/gm, (line, sign: keyof typeof PATCH_STYLES) => paint(PATCH_STYLES[sign], line));
}
