import type { HookParams } from "../loop.js";

/** What an exit hook will look at, as its node's prompt knows it. */
interface Judged {
  /** The file that it reads, or the several of which exactly one must exist, from the repository's root. */
  paths: string[];
  mayBeMissing: boolean;
  testCommand: string | null;
}

export type Describe = (judged: Judged, params: HookParams) => string | null;

const names = (list: string[]) => list.map((name) => `"${name}"`).join(", ");

/** How each exit hook is described to the agent. Each goes on from "the gate checks that". */
export const promised = {
  artifact({ paths, mayBeMissing }, params) {
    const needs = [
      params.locked && "`status: approved` in its front matter (your own word that it is finished)",
      params.sections && `content under ${names(params.sections)}`,
      params.adds && `new text from you under ${names(params.adds)}`,
      params.headings && `the heading ${names(params.headings)}`,
      params.ticked && "every box ticked",
    ].filter(Boolean);
    const file = `${paths.length > 1 ? "exactly one of " : ""}${paths.join(", ")}`;
    return needs.length > 0
      ? `${file}${mayBeMissing ? ", if it exists," : ""} has ${needs.join("; ")}`
      : `${file} exists`;
  },
  boundaries: () => 'it speaks of "trust boundary" and "abuse case" if the requirements do',
  diagrams: () => "any Mermaid block has a diagram type, and no backtick in a label",
  tests: ({ testCommand }) => testCommand && `\`${testCommand}\` passes, run by the-loop on a clean copy of your files`,
} satisfies Record<string, Describe>;
