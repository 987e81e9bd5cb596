import { type Outline, sectionKey } from "../../reading/artifact.js";
import { type HookParams, type Loop, type LoopNode, writersOf } from "../loop.js";
import { onlySkippedNodesWrite, runs } from "../skips.js";
import type { StateFile } from "../state-file.js";
import { findings } from "../words/findings.js";
import { blockOn, type ExitHook, type HookInput, skip } from "./hook.js";

/** The file that a hook reads, or the several of which exactly one must exist. */
export function filesFor(input: { loop: Loop; node: LoopNode; stateFile: StateFile }, params: HookParams): string[] {
  if (!params.file) return input.node.produces;
  const author = writersOf(input.loop, params.file).at(-1);
  return [params.orFile && author && !runs(input.stateFile, author) ? params.orFile : params.file];
}

function existing(input: HookInput, names: string[]) {
  return names.flatMap((name) => {
    const outline = input.outline(name);
    return outline ? [{ outline, file: `${input.dir}/${name}` }] : [];
  });
}

export const validateArtifacts: ExitHook = (input, params) => {
  const names = filesFor(input, params);
  const [found, second] = existing(input, names);
  if (found && second) return blockOn([findings.onlyOne(names, second.file)]);
  if (found) return blockOn([...faults(found.outline, params, found.file)]);
  if (input.node.optional) return skip(findings.optional(names));
  if (names.every((name) => onlySkippedNodesWrite(input, name))) return skip(findings.authorSkipped(names));
  return blockOn([findings.missing(names, `${input.dir}/${names[0]}`)]);
};

function* faults(outline: Outline, params: HookParams, file: string): Generator<string> {
  if (params.locked && outline.status !== "approved") {
    yield outline.frontMatterError
      ? findings.frontMatter(outline.frontMatterError, file)
      : findings.notLocked(outline.status, file);
  }
  const { sections = [], adds = [], headings = [] } = params;
  for (const name of [...sections, ...adds, ...headings]) {
    const key = sectionKey(name);
    const matches = outline.sections.filter((section) => section.key === key);
    const at = `${file}:${matches[0]?.line}`;
    if (matches.length === 0) yield findings.noSection(name, file);
    else if (headings.includes(name)) continue;
    else if (!matches.some((section) => section.filled)) yield findings.emptySection(name, at);
    else if (adds.includes(name) && !matches.some((section) => section.added)) yield findings.notAdded(name, at);
  }
  for (const box of params.ticked ? outline.unticked : []) yield findings.unticked(box.text, `${file}:${box.line}`);
}

export const enforcesBoundariesFrom: ExitHook = (input, params) => {
  const terms = new Set(existing(input, params.files ?? []).flatMap(({ outline }) => outline.terms));
  const [own] = existing(input, filesFor(input, params));
  if (!own || terms.size === 0) return skip();
  const dropped = [...terms].filter((term) => !own.outline.terms.includes(term));
  return blockOn(dropped.map((term) => findings.droppedTerm(term, own.file)));
};

export const lintArtifacts: ExitHook = (input, params) => {
  const files = existing(input, filesFor(input, params));
  if (files.length === 0) return skip();
  return blockOn(
    files.flatMap(({ outline, file }) =>
      outline.diagramFaults.map(({ line, message }) => `${message} (${file}:${line})`),
    ),
  );
};
