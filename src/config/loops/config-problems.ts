import { findLoop, isInner } from "../../process/catalog.js";
import { suggestion } from "../keys.js";
import type { OperatorConfig } from "../operator-schema.js";
import type { Problem } from "../problem.js";
import { configuredShippedLoops } from "./catalog.js";
import { triggerProblems } from "./clashes.js";
import { shippedLoops } from "./shipped.js";

/** What is wrong with the triggers that the operator's config gives the shipped loops. */
export function* shippedTriggerProblems(config: OperatorConfig): Iterable<Problem> {
  const loops = configuredShippedLoops(config).filter((loop) => !isInner(loop));
  for (const name of Object.keys(config.loops.on)) {
    const loop = findLoop(loops, name);
    const path = ["loops", "on", name];
    if (!loop) {
      const names = loops.map(({ name, alias }) => alias ?? name);
      yield {
        path,
        message: `is not a shipped loop. ${suggestion(name, names)}. A loop of your own has "on" in its file`,
      };
      continue;
    }
    const others = loops.filter((other) => other !== loop);
    for (const problem of triggerProblems(loop, others, config))
      yield { ...problem, path: [...path, ...problem.path.slice(1)] };
  }
}

/** The arming commands of the first release. A config may have given one of them, or a control command, any keyword. */
const FIRST_COMMANDS = ["start", "do", "contribute"];

/** Switches off each newer default keyword that would take over comments from a keyword that the config already has. */
export function keepConfiguredKeywords(keywords: Record<string, string>): void {
  const newer = shippedLoops().filter(
    ({ command, on }) => !FIRST_COMMANDS.includes(command) && keywords[command] === on.keyword,
  );
  const configured = Object.entries(keywords).filter(
    ([name, words]) => words && !newer.some(({ command }) => command === name),
  );
  for (const { command, on } of newer) {
    if (configured.some(([, words]) => `${on.keyword} `.startsWith(`${words.toLowerCase().replace(/\s+/g, " ")} `)))
      keywords[command] = "";
  }
}
