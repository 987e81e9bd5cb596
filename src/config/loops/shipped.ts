import { readdirSync, readFileSync } from "node:fs";
import { load as parseYaml } from "js-yaml";
import { asset } from "../../assets.js";
import { findLoop, loopNamed } from "../../process/catalog.js";
import { compileLoop } from "../../process/compile/compile.js";
import { GraphConfigError } from "../../process/compile/problem.js";
import type { Loop } from "../../process/loop.js";
import { filesOf } from "./files.js";

/**
 * The loops that ship with the-loop. Their tests hold them to the schema, which `check` cannot afford to load. They need no
 * line numbers for mistakes either, so a faster parser reads them than the one for people's files.
 */

type LoopSource = Parameters<typeof compileLoop>[0];

export const shippedFile = (name: string): string => asset(`loops/${name}.yaml`);

const names = (): string[] =>
  readdirSync(asset("loops"))
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => file.slice(0, -".yaml".length));

const loaded = new Map<string, Loop>();

function load(name: string): Loop {
  const known = loaded.get(name);
  if (known) return known;
  const file = shippedFile(name);
  const { loop, problems } = compileLoop(parseYaml(readFileSync(file, "utf8")) as LoopSource, filesOf(file));
  if (problems[0]) throw new GraphConfigError(`${file}: ${problems[0].path.join(".")} ${problems[0].message}`);
  loaded.set(name, loop);
  return loop;
}

export const shippedLoops = (): Loop[] => names().map(load);

/** By its short or full name. A full name reads one file only. */
export const findShipped = (name: string): Loop | undefined =>
  names().includes(name) ? load(name) : findLoop(shippedLoops(), name);

export const loadLoop = (name: string): Loop => findShipped(name) ?? loopNamed(shippedLoops(), name);
