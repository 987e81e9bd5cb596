import { type Catalog, catalogOf } from "../config/loops/catalog.js";
import { homeOf, loadConfig } from "../config/operator.js";
import { LoopError } from "../errors.js";
import { findLoop, loopNamed } from "../process/catalog.js";
import type { Loop } from "../process/loop.js";
import type { Options } from "./options.js";

/** The loops as their files now are. */
export const catalogFor = (options: Pick<Options, "config">): Catalog =>
  catalogOf(loadConfig(process.env, options.config).config, homeOf(process.env));

/** A loop that is missing may be in a file that has a mistake, so the mistakes are given. */
export function loopIn({ loops, mistakes }: Catalog, name: string): Loop {
  const known = Object.values(mistakes).flat();
  if (findLoop(loops, name) || known.length === 0) return loopNamed(loops, name);
  throw new LoopError("misuse", [`There is no valid loop "${name}".`, ...known].join("\n"));
}
