import { LoopError, messageOf, Outage } from "../../errors.js";
import { isAuthorized } from "../../reading/authors.js";
import type { Operations } from "../ports/operations.js";
import { type Account, type Caller, Forbidden } from "./caller.js";
import { checkedRef, isAuthorizedCaller, type OperationDeps, spelt } from "./deps.js";
import { createOperations } from "./operations.js";
import { words } from "./words.js";

/** Who, of those who have signed in, may call each operation. `token` is nobody: it reaches the daemon's own disk. */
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

/** Asks a forge whether someone can read a repository, at most once in `keepMs`. While it is down, its last answer stands. */
function readAccess({ engine: { ports } }: OperationDeps, keepMs: number) {
  const known = new Map<string, { until: number; reads: Promise<boolean> }>();

  async function ask(repo: string, login: string, last?: Promise<boolean>): Promise<boolean> {
    try {
      return (await ports.source(repo).codeHost?.forge?.canRead?.(login)) ?? false;
    } catch (error) {
      ports.log("warn", "who can read a repository is not known", { repo, login, error: messageOf(error) });
      return error instanceof Outage && (last ?? false);
    }
  }

  return async (repo: string, { forge, login }: Account): Promise<boolean> => {
    if (!repo.startsWith(`${forge}:`)) return false;
    const key = `${repo} ${login}`;
    const last = known.get(key);
    if (last && last.until > Date.now()) return last.reads;
    const reads = ask(repo, login, last?.reads);
    known.set(key, { until: Date.now() + keepMs, reads });
    return reads;
  };
}

/** Gives the operations as a person who has signed in may use them. What they cannot read does not exist for them. */
export function operationsForPeople(deps: OperationDeps, settings: { operators: string[]; keepMs: number }) {
  const canRead = readAccess(deps, settings.keepMs);

  return (account: Account): Operations => {
    const isOperator = isAuthorized(account.login, account.forge, settings.operators);
    async function repos() {
      const readable = await Promise.all(deps.repos.map((repo) => canRead(repo, account)));
      // No forge can say who may read a local ticket, or one in a tracker of its own.
      const local = isOperator ? await deps.localRepositories.repos() : [];
      const isVisible = (repo: string, at: number) =>
        readable[at] || (isOperator && !deps.engine.ports.source(repo).codeHost);
      return [...deps.repos.filter(isVisible), ...local.map(({ repo }) => repo)];
    }
    const caller: Caller = { account, isOperator, repos };
    const own = { ...deps, caller };
    const operations = createOperations(own);

    async function mustSee(workItem: string | undefined, named = workItem) {
      if (workItem !== undefined && !(await repos()).includes(spelt(deps, checkedRef(workItem).repo)))
        throw new LoopError("unknown", words.notVisible(named ?? ""));
    }

    const guarded = Object.entries(NEEDS).map(([name, need]) => [
      name,
      async (request?: { workItem?: string; item?: string; dir?: string }) => {
        if (need === "token") throw new Forbidden(words.needsToken);
        if (!isOperator && (need === "operator" || request?.dir !== undefined))
          throw new Forbidden(words.needsOperator);
        if (need === "authorized" && !(await isAuthorizedCaller(own)))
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
