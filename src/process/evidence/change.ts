import type { ChangedFile } from "./facts.js";

/** One commit's files. A file that is missing, or too large to read, is null. */
export interface Files {
  read(path: string): Promise<string | null>;
  list(folder: string): Promise<string[]>;
  /** The files that hold this text. */
  search(text: string): Promise<string[]>;
}

/** A branch against its base. `files` leaves out the item's spec folder. */
export interface Change {
  files: ChangedFile[];
  base: Files;
  head: Files;
}

/** Both names of a renamed file. */
export const namesOf = ({ path, from }: Pick<ChangedFile, "path" | "from">): string[] => (from ? [from, path] : [path]);

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** `path` as seen from the root, when it is written in `folder`. */
export function joinPath(folder: string, path: string): string {
  const names: string[] = [];
  for (const name of `${folder}/${path}`.split("/")) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return names.join("/");
}

export function parseManifest(json: string | null): Record<string, Record<string, unknown> | undefined> {
  try {
    return Object(JSON.parse(json?.replace(/^\uFEFF/, "") ?? ""));
  } catch {
    return {};
  }
}
