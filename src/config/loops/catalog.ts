import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isInner } from "../../process/catalog.js";
import type { Loop } from "../../process/loop.js";
import type { Keywords } from "../../reading/commands.js";
import type { OperatorConfig } from "../operator-schema.js";
import { readConfigFile } from "../parse.js";
import { ownLoopProblems, triggerProblems } from "./clashes.js";
import { readLoop } from "./read.js";
import { shippedFile, shippedLoops } from "./shipped.js";

/** The loops that can be armed: the shipped ones, and the operator's own. */

export interface CatalogEntry {
  loop: Loop;
  file: string;
}

export interface Catalog {
  entries: CatalogEntry[];
  loops: Loop[];
  /** Of every command. */
  keywords: Keywords;
  /** By file. Such a file's loop is left out, or stays as it last was. */
  mistakes: Record<string, string[]>;
  /** The files and folders whose change could change it. */
  sources: string[];
}

export const loopsDirOf = (config: OperatorConfig, home: string): string => config.loops.dir ?? join(home, "loops");

export function loopFilesIn(dir: string): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = readdirSync(dir).filter((name) => /^[^.#].*\.ya?ml$/i.test(name));
  return names.sort().map((name) => join(dir, name));
}

/** With the keywords and the triggers that the config gives them. */
export function configuredShippedLoops({ routing, loops }: OperatorConfig): Loop[] {
  const keywords: Keywords = routing.control.keywords;
  return shippedLoops().map((loop) => {
    if (isInner(loop)) return loop;
    const given = loops.on[loop.name] ?? loops.on[loop.alias ?? ""];
    return { ...loop, on: { ...loop.on, keyword: keywords[loop.command] || undefined, ...given } };
  });
}

/** `lastGood` are the entries of the catalog that is in force. They keep their names and triggers against a newcomer. */
export function loadCatalog(config: OperatorConfig, files: string[], lastGood: CatalogEntry[] = []): Catalog {
  const entries = configuredShippedLoops(config).map((loop) => ({ loop, file: shippedFile(loop.name) }));
  const mistakes: Catalog["mistakes"] = {};
  const sources = [...files];
  const problemsOf = (loop: Loop) => {
    const others = entries.map((entry) => entry.loop);
    return [...ownLoopProblems(loop, others, config), ...triggerProblems(loop, others, config)];
  };
  const earlier = (file: string) => lastGood.find((entry) => entry.file === file);

  for (const file of files.toSorted((a, b) => Number(!earlier(a)) - Number(!earlier(b)))) {
    const { loop, locate, mistakes: own } = readLoop(file, readConfigFile, (brief) => sources.push(brief));
    const found = [...own, ...locate(loop ? problemsOf(loop) : [])];
    if (found.length > 0) mistakes[file] = found;
    const inForce = found.length > 0 ? earlier(file)?.loop : loop;
    if (inForce && problemsOf(inForce).length === 0) entries.push({ loop: inForce, file });
  }

  const loops = entries.map(({ loop }) => loop);
  const arming = loops.filter((loop) => !isInner(loop)).map(({ command, on }) => [command, on.keyword ?? ""]);
  const keywords = { ...config.routing.control.keywords, ...Object.fromEntries(arming) };
  return { entries, loops, keywords, mistakes, sources };
}

export const catalogOf = (config: OperatorConfig, home: string): Catalog =>
  loadCatalog(config, loopFilesIn(loopsDirOf(config, home)));
