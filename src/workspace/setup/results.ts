import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { remove, writeWhole } from "../disk.js";

/** Then all is installed from nothing, so that ranges of versions move on and caches lose what nobody needs. */
const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;
const KEPT_PER_OWNER = 4;

/** The text files and the links that name the folder which a set-up ran in. */
export interface ToRewrite {
  texts: string[];
  links: string[];
}

/** What one run of a set-up left, kept for checkouts and test copies to start from. */
export interface SetupResult {
  /** The tree that it ran on. */
  tree: string;
  /** When the oldest of the downloads that it began with was made. */
  since: number;
  bytes: number;
  /** Null if its files work only where they were made. Then only its downloads are of use. */
  files: {
    /** What it added to the checkout or changed there. A folder stands for all that it holds. */
    paths: string[];
    inCheckout: ToRewrite;
    inHome: ToRewrite;
    /** The folder that it ran in, by each of its names. */
    madeIn: string[];
  } | null;
}

const hashOf = (value: unknown, length: number) =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, length);

/** Who may use a result: every item of a base branch, or one item. */
export const ownerOf = (...names: string[]): string => hashOf(names, 16);

export function resultPaths(root: string) {
  return {
    checkout: join(root, "checkout"),
    privateGitDir: join(root, "git"),
    /** What the set-up left in the checkout. */
    files: join(root, "files"),
    cache: join(root, "cache"),
    home: join(root, "home"),
    /** Written last. Its time is that of the last use. */
    record: join(root, "result.json"),
  };
}

const users = new Map<string, number>();
const deletions = new Map<string, Promise<void>>();

/** The results under one home. A result is known by its folder. */
export class SetupResults {
  private readonly folder: string;

  constructor(home: string) {
    this.folder = join(home, "setups");
  }

  rootOf(owner: string, decidedBy: unknown): string {
    return join(this.folder, `${owner}-${hashOf(decidedBy, 32)}`);
  }

  /** Null if it is missing, unfinished or too old. */
  read(root: string): SetupResult | null {
    try {
      const result: SetupResult = JSON.parse(readFileSync(resultPaths(root).record, "utf8"));
      return Date.now() - result.since < LIFETIME_MS ? result : null;
    } catch {
      return null;
    }
  }

  write(root: string, result: SetupResult): void {
    writeWhole(resultPaths(root).record, JSON.stringify(result));
  }

  markUsed(root: string): void {
    utimesSync(resultPaths(root).record, new Date(), new Date());
  }

  /** Nothing deletes the folder during `use`. */
  async holding<T>(root: string, use: () => Promise<T>): Promise<T> {
    users.set(root, (users.get(root) ?? 0) + 1);
    try {
      await deletions.get(root);
      return await use();
    } finally {
      const left = (users.get(root) ?? 1) - 1;
      if (left > 0) users.set(root, left);
      else users.delete(root);
    }
  }

  /** The most recently used first. */
  list(owner = ""): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    const usedAt = (root: string) => statSync(resultPaths(root).record, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return names
      .filter((name) => name.startsWith(owner))
      .map((name) => join(this.folder, name))
      .map((root) => ({ root, at: usedAt(root) }))
      .sort((a, b) => b.at - a.at)
      .map(({ root }) => root);
  }

  /** Deletes the least recently used until the rest fit, and all that is too old or was left unfinished. */
  async trim(bytes: number): Promise<void> {
    const counts = new Map<string, number>();
    let room = bytes;
    const unwanted = this.list().filter((root) => {
      const result = this.read(root);
      if (!result || result.bytes > bytes) return true;
      const owner = root.slice(0, root.lastIndexOf("-"));
      const count = (counts.get(owner) ?? 0) + 1;
      counts.set(owner, count);
      if (count > KEPT_PER_OWNER) return true;
      room -= result.bytes;
      return room < 0;
    });
    await this.delete(unwanted);
  }

  /** Leaves alone those that are in use. */
  async delete(roots: string[]): Promise<void> {
    for (const root of roots) {
      if (users.has(root) || deletions.has(root)) continue;
      const deletion = this.clear(root).finally(() => deletions.delete(root));
      deletions.set(root, deletion);
      await deletion;
    }
  }

  /** Its record goes first, so that a half-deleted result is never used. */
  async clear(root: string): Promise<void> {
    await remove(resultPaths(root).record);
    await remove(root);
  }
}
