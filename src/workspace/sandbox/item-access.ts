import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { asset } from "../../assets.js";
import { shellWord } from "../../shell-word.js";
import { itemPaths, mirrorPath } from "../layout.js";
import { cacheVariables } from "./caches.js";
import type { Access } from "./spec.js";

/** Writes the item's `the-loop` command, and gives the parts of this package that it reads. */
function installCommand(bin: string): string[] {
  const bundle = dirname(fileURLToPath(import.meta.url));
  const file = join(bin, "the-loop");
  const script = `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(join(bundle, "cli.js"))} "$@"\n`;
  if (!existsSync(file) || readFileSync(file, "utf8") !== script) writeFileSync(file, script, { mode: 0o755 });
  // Not the package's whole folder: run from a clone, that is someone's repository.
  const parts = ["package.json", "loops", "commands", "templates", "schemas", "node_modules"].map(asset);
  return [bundle, ...parts];
}

/**
 * What a command of an item sees. It may write only to `folders`, which are the agent's unless others are given.
 * It makes the package cache and the `the-loop` command if they are missing.
 */
export function itemAccess(
  home: string,
  item: string,
  repo: string,
  { checkout, cache }: { checkout: string; cache: string } = itemPaths(home, item),
): Access {
  const { bin } = itemPaths(home, item);
  for (const folder of [cache, bin]) mkdirSync(folder, { recursive: true });
  const mirror = mirrorPath(home, repo);
  return {
    cwd: checkout,
    write: [checkout, cache],
    read: [join(mirror, "objects"), join(mirror, "lfs", "objects"), bin, ...installCommand(bin)],
    env: { ...cacheVariables(cache), PATH: bin },
    cache,
  };
}
