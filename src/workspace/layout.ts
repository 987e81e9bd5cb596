import { join } from "node:path";

/** Reversible, so two refs never share a folder, and free of `:` and `%`, which break PATH entries and file URLs. */
const slug = (ref: string, escaped = /[^a-z0-9-]/g): string =>
  ref.replace(escaped, (char) => ({ ":": "+", "/": "=", "#": "@" })[char] ?? `_${char.charCodeAt(0).toString(16)}_`);

/** The ref of the item whose folder has this name. */
export const itemOfFolder = (name: string): string =>
  name.replace(
    /[+=@]|_([0-9a-f]+)_/g,
    (mark, code) => ({ "+": ":", "=": "/", "@": "#" })[mark] ?? String.fromCharCode(Number.parseInt(code, 16)),
  );

export const itemsPath = (home: string): string => join(home, "items");

export const mirrorPath = (home: string, repo: string): string => join(home, "mirrors", slug(repo));

/** An item's folders. A sandbox is shown single folders under `root`, never `root` itself. */
export function itemPaths(home: string, item: string) {
  // A key such as SHOP-1 is always in capitals, so it cannot meet another on a file system that ignores case.
  const root = join(itemsPath(home), item.includes("#") ? slug(item) : slug(item, /[^A-Za-z0-9-]/g));
  return {
    root,
    checkout: join(root, "checkout"),
    /** A checkout that is being deleted. */
    givenUp: join(root, "given-up"),
    cache: join(root, "cache"),
    bin: join(root, "bin"),
    /** A test run's copy, package cache and home. */
    runs: join(root, "runs"),
    copies: join(root, "copies"),
    /** What the daemon knows of the checkout. */
    checkoutState: join(root, "checkout.json"),
    privateGitDir: join(root, "ledger"),
    /** The output of the last set-up or test run. */
    output: join(root, "output.log"),
    /** Attachments and long texts, which agents can only read. */
    shared: join(root, "shared"),
    agentHomes: join(root, "homes"),
    setupHome: join(root, "homes", ".setup"),
    transcript: join(root, "transcript.jsonl"),
  };
}

/** The folders of a throwaway copy that a reviewer or a read-only loop works in. */
export function copyPaths(home: string, item: string, name: string) {
  const root = join(itemPaths(home, item).copies, slug(name));
  return { root, checkout: join(root, "checkout"), cache: join(root, "cache") };
}
