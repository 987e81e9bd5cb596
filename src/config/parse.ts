import { readFileSync, statSync } from "node:fs";
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { LoopError, messageOf } from "../errors.js";
import { MOST_PROBLEMS, type Path, type Problem, problemsOf, spell, wording } from "./problem.js";

const MAX_BYTES = 1024 * 1024;
const MAX_ISSUES = 100;
// Resolving an alias and dropping a key each search the whole file.
const MAX_ALIASES = 100;
const MAX_EMPTIED = 100;

function refuseIfTooLarge(bytes: number, name: string): void {
  if (bytes > MAX_BYTES) throw new LoopError("misuse", `${name} is over the 1 MB limit for a config file. Shorten it.`);
}

export function readConfigFile(file: string): string {
  try {
    refuseIfTooLarge(statSync(file).size, file);
    return readFileSync(file, "utf8");
  } catch (error) {
    if (error instanceof LoopError) throw error;
    throw new LoopError("misuse", `${file} must be a file that you can read (${messageOf(error)}).`);
  }
}

/** Reads one config file. `crossCheck` sees a config whose every value is right by itself. */
export function parseConfig<Config>(
  text: string,
  name: string,
  schema: z.ZodType<Config>,
  crossCheck: (config: Config) => Problem[],
): Config {
  const yaml = readYaml(text, name);
  const { data, problems } = yaml.parse(schema);
  if (data && problems.length === 0) problems.push(...crossCheck(data));
  if (data && problems.length === 0) return data;
  throw new LoopError("misuse", yaml.locate(problems.slice(0, MOST_PROBLEMS)).join("\n"));
}

/** A YAML file that people write. It throws if the text is not YAML at all. */
export function readYaml(text: string, name: string) {
  refuseIfTooLarge(Buffer.byteLength(text), name);
  if (text.includes("\0")) throw new LoopError("misuse", `${name} is not UTF-8 text. Save it as UTF-8.`);
  const lines = new LineCounter();
  const at = (offset: number) => `${name}:${lines.linePos(offset).line}`;
  const document = parseYaml(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"), lines, at);
  return {
    get: (key: string): unknown => (isMap(document.contents) ? document.get(key) : undefined),

    /**
     * With problems, `data` is what the file says without the keys that the schema does not know, and without the part
     * that `partToDrop` names for each wrong value. If it names none, there is no data.
     */
    parse<Data>(
      schema: z.ZodType<Data>,
      partToDrop?: (path: PropertyKey[]) => PropertyKey[] | null,
    ): { data: Data | undefined; problems: Problem[] } {
      const parse = (from: Document) => schema.safeParse(dataOf(from, name), { error: wording, reportInput: true });
      let result = parse(document);
      // A section or a list whose lines are all commented out is unset.
      const emptied = result.error?.issues.filter(isEmptied).slice(0, MAX_EMPTIED) ?? [];
      for (const { path } of emptied) if (document.hasIn(path)) document.deleteIn(path);
      if (emptied.length) result = parse(document);
      if (result.success) return { data: result.data, problems: [] };

      const issues = result.error.issues.slice(0, MAX_ISSUES);
      const problems = issues.flatMap((issue) => problemsOf(issue, schema));
      const rest = document.clone();
      for (const issue of issues) {
        const isUnknown = issue.code === "unrecognized_keys";
        for (const part of isUnknown
          ? issue.keys.slice(0, MOST_PROBLEMS).map((key) => [...issue.path, key])
          : [partToDrop?.(issue.path)]) {
          if (!part) return { data: undefined, problems };
          if (rest.hasIn(part)) rest.deleteIn(part);
        }
      }
      return { data: parse(rest).data, problems };
    },

    /** Each problem as a sentence that opens with its file and line. */
    locate: (problems: Problem[]): string[] =>
      problems.map((problem) => {
        const path = numbered(document, problem.path);
        return `${at(offsetOf(document, path))}: ${spell(path)} ${problem.message}.`;
      }),
  };
}

function numbered(document: Document, path: Path): PropertyKey[] {
  const keys: PropertyKey[] = [];
  for (const part of path) {
    const list = typeof part === "object" && document.getIn(keys, true);
    const entries = isSeq(list) ? list.items : [];
    keys.push(
      typeof part === "object" ? entries.findIndex((entry) => isMap(entry) && entry.get("id") === part.id) : part,
    );
  }
  return keys;
}

function parseYaml(text: string, lineCounter: LineCounter, at: (offset: number) => string): Document {
  const refuse = (offset: number, why: string) => new LoopError("misuse", `${at(offset)}: ${why}`);
  // Pretty errors quote the line, which may hold a pasted secret; the library's check for repeated keys is quadratic.
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, uniqueKeys: false });
  if (text.startsWith("```")) throw refuse(0, "this is a Markdown fence. Remove it, and the one that closes it.");
  const fault = document.errors[0] ?? document.warnings[0];
  if (fault?.code === "MULTIPLE_DOCS") throw refuse(fault.pos[0], "a second YAML document begins here. Keep one.");
  if (fault) {
    const fix = "Use plain spaces, not tabs or no-break spaces, and put quotes around a value that holds punctuation.";
    throw refuse(fault.pos[0], `this is not valid YAML: ${fault.message}. ${fix}`);
  }
  const anchors = new Set<string | undefined>();
  let aliases = 0;
  visit(document, {
    Alias(_, alias) {
      const offset = alias.range?.[0] ?? 0;
      if (++aliases > MAX_ALIASES) throw refuse(offset, `the limit is ${MAX_ALIASES} aliases. Write some out in full.`);
      if (!anchors.has(alias.source)) throw refuse(offset, "a value that begins with * needs quotes.");
    },
    Value(_, node) {
      anchors.add(node.anchor);
      // YAML takes a no-break space for a letter, so a key that is indented with them would be read as another key.
      const offset = node.range?.[0] ?? 0;
      const lineStart = offset + 1 - lineCounter.linePos(offset).col;
      if (/^[ -]*(\w+:)?\u00A0/.test(text.slice(lineStart, lineStart + 100)))
        throw refuse(offset, "this line holds a no-break space. Type its spaces again.");
      const seen = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) throw refuse(key.range?.[0] ?? 0, `${key.source} is set twice. Keep one.`);
        seen.add(key.value);
      }
    },
  });
  return document;
}

function dataOf(document: Document, name: string): unknown {
  try {
    return document.toJS({ maxAliasCount: MAX_ALIASES }) ?? {};
  } catch (error) {
    throw new LoopError("misuse", `${name} cannot be read: ${messageOf(error)}. Write its aliases out in full.`);
  }
}

const isEmptied = (issue: z.core.$ZodIssue): boolean =>
  issue.code === "invalid_type" && issue.input === null && ["object", "record", "array"].includes(issue.expected);

/** Where the key is written or, if it is not, the nearest key above it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (!path.length) return document.contents?.range?.[0] ?? 0;
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  const key = isMap(parent) && parent.items.find((pair) => String(pair.key) === String(path.at(-1)))?.key;
  const node = isSeq(parent) ? document.getIn(path, true) : key;
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, above);
}
