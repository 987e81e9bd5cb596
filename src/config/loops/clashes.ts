import { isDeepStrictEqual } from "node:util";
import { isInner, isOfferedIn } from "../../process/catalog.js";
import type { Loop } from "../../process/loop.js";
import { oneLine } from "../../reading/characters.js";
import { CONTROL_KEYWORDS } from "../../reading/commands.js";
import { isRestricted } from "../../workspace/sandbox/spec.js";
import { unknownAgents } from "../agent-names.js";
import type { OperatorConfig } from "../operator-schema.js";
import type { Problem } from "../problem.js";

/** What can be wrong with a loop that is right by itself: with the loops that there already are, or with the config. */

/** The control commands, and the other readings that `explain` gives. */
const RESERVED_NAMES = [...Object.keys(CONTROL_KEYWORDS), "none", "mention", "refused", "own", "relay"];

const folded = (words: string | undefined) => oneLine(words ?? "").toLowerCase();

export function* ownLoopProblems(loop: Loop, others: Loop[], { agents }: OperatorConfig): Generator<Problem> {
  const namesOf = ({ name, alias, command }: Loop) => [name, alias, command].map(folded);
  for (const key of ["name", "alias", "command"] as const) {
    const name = folded(loop[key]);
    if (!name || (key === "command" && loop.command === loop.name)) continue;
    const owner =
      others.find((other) => namesOf(other).includes(name))?.name ??
      (RESERVED_NAMES.includes(name) && "the-loop itself");
    if (owner) yield { path: [key], message: `"${loop[key]}" is taken by ${owner}. Choose another` };
  }
  if (/^pr-\d/.test(loop.name))
    yield { path: ["name"], message: "would read as a pull request in a ref. Choose another" };
  if (loop.isDefault) yield { path: ["default"], message: "is for a shipped loop. Remove it" };
  if (isInner(loop)) yield { path: ["armedOn"], message: "can list ticket and pull-request. Remove inner" };

  const uses = loop.nodes.flatMap(({ id, agent, panel }) => [
    { name: agent, path: ["steps", { id }, "use"] },
    ...(panel?.reviewers ?? []).map((one) => ({
      name: one.agent,
      path: ["steps", { id }, "reviewers", one.name, "use"],
    })),
  ]);
  yield* unknownAgents(uses, agents.define);
}

/** The paths lead from the loop's `on`, or to its `may`. */
export function* triggerProblems(loop: Loop, others: Loop[], config: OperatorConfig): Generator<Problem> {
  const { on } = loop;
  const at = (key: string, message: string): Problem => ({ path: ["on", key], message });
  const { keywords } = config.routing.control;
  const commands = [
    ...others.map((other) => [other.name, other.on.keyword]),
    ...Object.keys(CONTROL_KEYWORDS).map((name) => [`the ${name} command`, keywords[name as keyof typeof keywords]]),
  ];
  const [owner] = commands.find(([, keyword]) => on.keyword && folded(keyword) === folded(on.keyword)) ?? [];
  if (owner) yield at("keyword", `is taken by ${owner}. Choose another`);

  for (const other of others.filter((other) => !on.repos || on.repos.some((repo) => isOfferedIn(other, repo)))) {
    const shared = `already arms ${other.name}. Give each loop its own trigger, or its own repos`;
    if (on.label && folded(on.label) === folded(other.on.label)) yield at("label", shared);
    for (const key of ["assigned", "opened", "schedule"] as const)
      if (on[key] && isDeepStrictEqual(on[key], other.on[key])) yield at(key, shared);
    if (on.label && other.may.labels.map(folded).includes(folded(on.label)))
      yield at("label", `is one that ${other.name} may set, and an agent must not arm a loop. Choose another`);
  }
  for (const label of loop.may.labels) {
    const armed = [loop, ...others].find((other) => folded(other.on.label) === folded(label));
    if (armed) yield { path: ["may", "labels"], message: `lists ${label}, which arms ${armed.name}. Remove it` };
  }

  if (on.opened && loop.workspace !== "read-only")
    yield at(
      "opened",
      "lets anyone start the loop, so it is for read-only loops. Use a label, or add workspace: read-only",
    );
  else if (on.opened && !isRestricted(config.sandbox))
    yield at(
      "opened",
      "lets a stranger steer the agent, so it needs sandbox.network: restricted in the operator's config",
    );
  for (const key of ["label", "assigned", "schedule", "opened"] as const)
    if (on[key] && !loop.armedOn.includes("ticket"))
      yield at(key, `arms tickets, and ${loop.name} does not work on one. Remove it`);
}
