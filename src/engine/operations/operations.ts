import type { Operations } from "../ports/operations.js";
import { type OperationDeps, spelt } from "./deps.js";
import { orders } from "./ordering.js";
import { oversight } from "./overseeing.js";
import { reads } from "./reading.js";
import { reviews } from "./reviewing.js";
import { speaks } from "./speaking.js";

type Operation = (request?: { workItem?: string }, signal?: AbortSignal) => unknown;

export function createOperations(deps: OperationDeps): Operations {
  const respelling =
    (operation: Operation): Operation =>
    (request, signal) => {
      const workItem = request?.workItem?.replace(/^[^#]+/, (repo) => spelt(deps, repo));
      return operation(workItem ? { ...request, workItem } : request, signal);
    };
  const all: Operations = { ...reads(deps), ...reviews(deps), ...oversight(deps), ...speaks(deps), ...orders(deps) };
  const entries = Object.entries(all).map(([name, operation]) => [name, respelling(operation)]);
  return Object.fromEntries(entries);
}
