import { LoopError } from "../../errors.js";
import { formatRef } from "../../process/ref.js";
import { pullsOf } from "../../source-kinds.js";
import type { Operations } from "../ports/operations.js";
import { type Account, Forbidden } from "./caller.js";
import { checkedRef, type OperationDeps, spelt } from "./deps.js";
import { createOperations } from "./operations.js";
import { callersOf, mayAnswerNow, type SignInSettings } from "./rights.js";
import { words } from "./words.js";

/** Who, of those who have signed in, may call each operation. None of them may call a `token` one, which reaches the daemon's own disk. */
const NEEDS: Record<Exclude<keyof Operations, "follow">, "anyone" | "authorized" | "operator" | "token"> = {
  viewer: "anyone",
  resolve: "anyone",
  list: "anyone",
  show: "anyone",
  transcript: "anyone",
  artifacts: "anyone",
  changes: "anyone",
  diff: "anyone",
  checklist: "anyone",
  events: "anyone",
  stats: "anyone",
  loops: "anyone",
  graph: "anyone",
  context: "anyone",
  check: "anyone",
  comment: "authorized",
  answer: "authorized",
  advance: "authorized",
  create: "operator",
  allow: "operator",
  skip: "operator",
  force: "operator",
  health: "operator",
  retryEffect: "operator",
  dismissEffect: "operator",
  start: "token",
  complete: "token",
};

/** Where an item's ticket and code are. A project's item keeps its repository when the config gives the project another. */
async function sourcesShownBy(deps: OperationDeps, workItem: string): Promise<string[]> {
  const { store } = deps.engine.ports;
  const { repo, thread } = checkedRef(workItem);
  const refs = pullsOf(repo) === "elsewhere" ? [workItem, ...(await store.readOnlyItems(formatRef(repo, thread)))] : [];
  const states = await Promise.all(refs.map(store.state));
  return [repo, ...states.flatMap((state) => state?.ticket?.repo ?? [])].map((name) => spelt(deps, name));
}

/** Gives the operations as a person who has signed in may use them. What they cannot read does not exist for them. */
export function operationsForPeople(deps: OperationDeps, settings: SignInSettings) {
  const callerOf = callersOf(deps, settings);

  return (account: Account): Operations => {
    const caller = callerOf(account);
    const operations = createOperations({ ...deps, caller });

    async function mustSee(workItem: string | undefined, named = workItem) {
      if (workItem === undefined) return;
      const [shown, visible = []] = await Promise.all([sourcesShownBy(deps, workItem), caller.repos()]);
      if (!shown.every((source) => visible.includes(source)))
        throw new LoopError("unknown", words.notVisible(named ?? ""));
    }

    const guarded = Object.entries(NEEDS).map(([name, need]) => [
      name,
      async (request?: { workItem?: string; item?: string; dir?: string }) => {
        if (need === "token") throw new Forbidden(words.needsToken);
        if (!caller.isOperator && (need === "operator" || request?.dir !== undefined))
          throw new Forbidden(words.needsOperator);
        if (need === "authorized" && !(await mayAnswerNow(deps, account)))
          throw new Forbidden(words.needsAuthorized(account.login));
        await mustSee(request?.workItem);
        const result = await (operations[name as keyof typeof NEEDS] as (request: unknown) => Promise<object>)(request);
        if (name === "resolve") await mustSee((result as { ref: string }).ref, request?.item);
        return result;
      },
    ]);
    return {
      ...Object.fromEntries(guarded),
      async *follow(request, signal) {
        await mustSee(request?.workItem);
        yield* operations.follow(request, signal);
      },
    };
  };
}
