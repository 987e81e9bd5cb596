import { lstatSync } from "node:fs";
import { basename } from "node:path";
import type { Objects } from "../git/objects.js";
import { entryAt, toText } from "../git/trees.js";

/** What is too bulky for a commit. It stays in the checkout, and git never reads it. */
export interface Bulk {
  /** One character for each byte. */
  bytes: string;
  why: "large" | "installed" | "bytecode";
}

const INSTALLED = /^(node_modules|bower_components|jspm_packages)$/;
/** Python marks a virtual environment with the first, and Cargo and many others mark what they build with the second. */
const MARK = /^(pyvenv\.cfg|CACHEDIR\.TAG)$/;
const TEST_DATA = /(^|\/)(__)?(fixtures?|testdata)(__)?\//i;

/** The folders that tools made and that hold one of these files, each before the folders inside it. */
function toolFolders(paths: string[]): string[] {
  const folders = paths.flatMap((path) => {
    const names = path.split("/");
    const at = names.slice(0, -1).findIndex((name) => INSTALLED.test(name) || name === "__pycache__");
    if (at >= 0) return names.slice(0, at + 1).join("/");
    return names.length > 1 && MARK.test(basename(path)) ? names.slice(0, -1).join("/") : [];
  });
  return [...new Set(folders)].filter((folder) => !TEST_DATA.test(folder)).sort();
}

/** Among the `touched` files. A folder that `base` has is one that the repository means to commit. */
export async function findBulk(
  objects: Objects,
  { checkout, base, touched, fileMb }: { checkout: string; base: string; touched: string[]; fileMb?: number },
): Promise<Bulk[]> {
  const folders: Bulk[] = [];
  const isInFolder = (path: string) => folders.some(({ bytes }) => path.startsWith(`${bytes}/`));
  for (const bytes of toolFolders(touched)) {
    if (isInFolder(bytes) || (await entryAt(objects, base, toText(bytes)))) continue;
    folders.push({ bytes, why: basename(bytes) === "__pycache__" ? "bytecode" : "installed" });
  }
  const limit = (fileMb ?? Number.POSITIVE_INFINITY) * 2 ** 20;
  const root = Buffer.from(`${checkout}/`);
  const large = touched.filter((path) => !isInFolder(path) && sizeOf(Buffer.concat([root, latin1(path)])) > limit);
  return [...folders, ...large.map((bytes): Bulk => ({ bytes, why: "large" }))];
}

/** Git's pathspecs for all of the checkout but its bulk. */
export const allBut = (bulk: Bulk[]): Buffer =>
  latin1([".", ...bulk.map(({ bytes }) => `:(exclude,literal)${bytes}`)].join("\0"));

const latin1 = (bytes: string) => Buffer.from(bytes, "latin1");

function sizeOf(path: Buffer): number {
  try {
    return lstatSync(path).size;
  } catch {
    // It was deleted, or git will say why it cannot be read.
    return 0;
  }
}
