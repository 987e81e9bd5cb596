import { LoopError } from "../../errors.js";
import { words } from "../words.js";
import { fromFormat1 } from "./from-1.js";
import type { Stored, Upgrade } from "./upgrade-step.js";

/** To change the shape of a released state, input or effect, add a step here. */
const UPGRADES: Upgrade[] = [fromFormat1];

const FORMAT = UPGRADES.length + 1;

export const withFormat = (value: object): string => JSON.stringify({ format: FORMAT, ...value });

/** What the JSON holds, and the steps that it has yet to go through. Format 1 did not name itself. */
export function parseStored(json: string): { stored: Stored; upgrades: Upgrade[] } {
  const { format = 1, ...stored } = JSON.parse(json);
  if (format > FORMAT) throw new LoopError("refused", words.newerFormat);
  return { stored, upgrades: UPGRADES.slice(format - 1) };
}
