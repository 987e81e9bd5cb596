import { posix } from "node:path";
import { LoopError } from "../../errors.js";

/** A repository's files, in a working tree or a commit. */
export interface Repository {
  paths: string[];
  read(paths: string[]): Promise<Record<string, string | null>>;
}

/** One folder of a repository. Every path is relative to that folder. */
export interface Project {
  dir: string;
  /** At any depth. */
  files: string[];
  /** Whether any of these files exists. */
  has(...paths: string[]): boolean;
  /** The text of these files, joined. One that is missing or too large counts as empty. */
  text(...paths: string[]): Promise<string>;
  /** Another folder of the repository. */
  at(path: string): Project;
}

export function projectAt(repository: Repository, dir: string, all = new Set(repository.paths)): Project {
  const has = (path: string) => all.has(posix.join(dir, path));
  async function textOf(path: string): Promise<string> {
    try {
      const [text] = Object.values(await repository.read([posix.join(dir, path)]));
      return text?.replace(/^\uFEFF/, "") ?? "";
    } catch (error) {
      if (error instanceof LoopError) return "";
      throw error;
    }
  }
  return {
    dir,
    get files() {
      if (dir === ".") return repository.paths;
      return repository.paths.filter((path) => path.startsWith(`${dir}/`)).map((path) => path.slice(dir.length + 1));
    },
    has: (...paths) => paths.some(has),
    text: async (...paths) => (await Promise.all(paths.filter(has).map(textOf))).join("\n"),
    at: (path) => projectAt(repository, posix.join(dir, path), all),
  };
}

/** The project and the folders above it, nearest first. */
export const upwards = (project: Project): Project[] =>
  project.dir === "." ? [project] : [project, ...upwards(project.at(".."))];

/** Null if the file is missing or is not JSON. */
export async function jsonIn(
  project: Project,
  path: string,
): Promise<Record<string, Record<string, unknown> | undefined> | null> {
  const text = await project.text(path);
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** One table of a TOML file, with its heading, or "" if the file has none of that name. */
export const tomlTable = (toml: string, name: string): string =>
  toml.split(/^(?=\[)/m).find((table) => table.startsWith(`[${name}]`)) ?? "";

const SAMPLES =
  /^(_*(examples?|samples?|demos?|templates?|fixtures?|test[-_]?data|bench(es|marks?)?|fuzz|playgrounds?)_*|vendor(ed)?|(third|3rd)[-_]?party|deps|external|node_modules|\..+)$/i;
const TESTS_AND_DOCS = /^(_*tests?_*|specs?|docs?)$/i;

/** The first folder on the way to a file that holds examples, fixtures or other people's code, if there is one. */
export const sampleFolder = (path: string): string | null => firstFolder(path, SAMPLES);

/** The same for a project's manifest: a project inside the tests or the docs is a fixture or an example too. */
export const sampleProjectFolder = (path: string): string | null => firstFolder(path, SAMPLES, TESTS_AND_DOCS);

function firstFolder(path: string, ...patterns: RegExp[]): string | null {
  const folders = path.split("/").slice(0, -1);
  const at = folders.findIndex((name) => patterns.some((pattern) => pattern.test(name)));
  return at < 0 ? null : folders.slice(0, at + 1).join("/");
}
