import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { asset } from "../assets.js";
import type { LoopSource } from "../process/compile.js";

export const loopFile = (name: string): LoopSource => parse(readFileSync(asset(`loops/${name}.yaml`), "utf8"));
