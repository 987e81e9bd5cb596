import { codeLines } from "../../reading/tests/lines.js";
import { readMakefile } from "../../reading/tests/makefile.js";
import { type Files, fileName, joinPath, parseManifest } from "./change.js";

/** Follows the test command through package scripts, Makefiles and script files, without running any of it. */

/** A package script, the lines of a Makefile that bear on its target, or a whole script file. */
export interface Called {
  kind: "package-script" | "makefile" | "file";
  path: string;
  /** The name of a package script. */
  name?: string;
  lines: string[];
}

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
const TASK_FILES: Record<string, string[]> = {
  tox: ["tox.ini"],
  nox: ["noxfile.py"],
  just: ["justfile", "Justfile"],
  task: ["Taskfile.yml", "Taskfile.yaml"],
  rake: ["Rakefile"],
  turbo: ["turbo.json"],
};
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all)$/;
const IN_EVERY_PACKAGE = /--workspaces?\b|\s-(ws?|r)\b|--recursive|--filter|\b(turbo|lerna|nx|workspaces?)\s/;
const FOLDER_FLAG = /^(-C|--prefix|--cwd|--dir|--directory)$/;
const INTERPRETER = /^(\.|source|(ba|z|da)?sh|node|tsx|ts-node|python[\d.]*|ruby|perl|php)$/;
/** What may stand before a command: a variable, a word of the shell's, or a program that starts another. */
const PRELUDE = /^(\w+=.*|if|then|else|do|!|exec|env|time|npx|cross-env|c8|nyc|uv|poetry|run|timeout|\d+)$/;
/** A script also calls the product that it tests. So from a script, only files with such a name or text are followed. */
const TOOLING =
  /(^|\/)(scripts?|tools?|ci|hack)\/|(^|[/_.-])((run|unit|all)?(tests?|checks?)|smoke|verify|ci|gradlew|mvnw)([/_.-]|$)/;
const STARTS_TESTS = /\s--test\b|\b(pytest|unittest|jest|vitest|mocha|bats|(go|cargo|npm) test)\b|\btests?[/_]/;
const MOST_CALLS = 200;

const commandsIn = (line: string): string[][] =>
  line
    .replace(/\$\([^)]*\)|`[^`]*`/g, "$")
    .replace(/(\w+=)("[^"]*"|'[^']*')/g, "$1")
    .split(/&&|\|\||[;\n]/)
    .map((command) =>
      command
        .replace(/^[\s@+({-]+|["')]/g, "")
        .split(/\s+/)
        .filter(Boolean),
    );

/** `packages` are the folders of the workspace's packages that are worth a look. */
export async function followCalls(command: string, files: Files, packages: string[]) {
  const called = new Map<string, Called>();
  const programs = new Set<string>();
  const add = (one: Called, key = `${one.path} ${one.name}`) =>
    !called.has(key) && called.size < MOST_CALLS && Boolean(called.set(key, one));

  async function packageScripts(folder: string, names: string[]) {
    const path = joinPath(folder, "package.json");
    const { scripts = {} } = parseManifest(await files.read(path));
    const asked = (name: string) =>
      names.some((one) => (one.includes("*") ? name.startsWith(one.replace(/\*.*/, "")) : one === name));
    for (const [name, script] of Object.entries(scripts ?? {})) {
      if (!asked(name) && !asked(name.replace(/^(pre|post)/, ""))) continue;
      const lines = String(script).split("&&");
      if (add({ kind: "package-script", path, name, lines })) await follow(String(script), folder, false);
    }
  }

  async function make(folder: string, args: string[]) {
    const named = args.includes("-f") ? args[args.indexOf("-f") + 1] : undefined;
    const targets = args.filter(
      (word, at) => /^[\w./-]+$/.test(word) && !/^-|^\d+$/.test(word) && args[at - 1] !== "-f",
    );
    for (const path of (named ? [named] : MAKEFILES).map((name) => joinPath(folder, name))) {
      const own = await files.read(path);
      if (own === null) continue;
      const included = readMakefile(own, targets).includes.map((name) => joinPath(folder, name));
      const texts = await Promise.all(included.map(files.read));
      const { lines, commands, fileGoals } = readMakefile([own, ...texts].join("\n"), targets);
      if (!add({ kind: "makefile", path, lines }, `${path} ${targets}`)) return;
      for (const [at, one] of included.entries())
        if (texts[at] !== null) add({ kind: "makefile", path: one, lines: [] });
      for (const goal of fileGoals) await file(folder, goal);
      for (const line of commands) await follow(line, folder, true);
      return;
    }
  }

  async function file(folder: string, name: string) {
    const path = joinPath(folder, name);
    const text = path && !name.startsWith("/") ? await files.read(path) : null;
    if (text === null || !add({ kind: "file", path, lines: codeLines(text) })) return;
    if (isShellScript(path, text)) await follow(codeLines(text).join("\n"), folder, true);
  }

  async function isTooling(folder: string, name: string) {
    if (TOOLING.test(name)) return true;
    const text = name.startsWith("/") ? null : await files.read(joinPath(folder, name));
    return text !== null && isShellScript(name, text) && STARTS_TESTS.test(codeLines(text).join("\n"));
  }

  async function follow(line: string, start: string, inScript: boolean) {
    let folder = start;
    for (const words of commandsIn(line)) {
      const [first = "", ...rest] = words.slice(words.findIndex((word) => !PRELUDE.test(word)));
      const program = fileName(first);
      const flag = rest.findIndex((word) => FOLDER_FLAG.test(word));
      const where = flag < 0 ? folder : joinPath(folder, rest[flag + 1] ?? "");
      const args = rest.filter((_, at) => flag < 0 || (at !== flag && at !== flag + 1));
      const operands = args.filter((word) => !word.startsWith("-"));
      programs.add(program);
      if (program === "cd") folder = joinPath(folder, operands[0] ?? "");
      else if (program === "make") await make(where, args);
      else if (PACKAGE_MANAGER.test(program) || IN_EVERY_PACKAGE.test(words.join(" "))) {
        const names = operands.map((word) => (word === "t" ? "test" : word));
        const others = IN_EVERY_PACKAGE.test(words.join(" ")) ? packages : [];
        for (const one of [where, ...others]) await packageScripts(one, names);
      } else if (INTERPRETER.test(program) && args.includes("-m")) {
        // Python looks for the module in the current folder first.
        const module = args[args.indexOf("-m") + 1] ?? "";
        programs.add(module);
        for (const name of [".py", "/__init__.py", "/__main__.py"]) await file(folder, module + name);
      } else {
        const preloaded = args.filter((_, at) => /^(--require|--import|-r)$/.test(args[at - 1] ?? ""));
        const script = INTERPRETER.test(program) ? operands.find((word) => !preloaded.includes(word)) : first;
        const isFile = script?.includes("/") || script !== first;
        if (script && isFile && (!inScript || (await isTooling(folder, script)))) await file(folder, script);
        for (const name of preloaded) await file(folder, name);
      }
      for (const name of Object.hasOwn(TASK_FILES, program) ? (TASK_FILES[program] ?? []) : [])
        await file(folder, name);
    }
  }

  await follow(command, "", false);
  return { called, programs };
}

export const isShellScript = (path: string, text: string): boolean =>
  /\.(ba|z)?sh$/.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text);
