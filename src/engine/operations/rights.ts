import { messageOf, Outage } from "../../errors.js";
import { isAuthorized } from "../../reading/authors.js";
import { kindIn } from "../../source-kinds.js";
import { isAuthorizedNow } from "../teams.js";
import type { Account, Caller } from "./caller.js";
import type { OperationDeps } from "./deps.js";

/** What someone who has signed in may see and do, by the config and by what their forge says of them. */

export interface SignInSettings {
  operators: string[];
  /** For how long a forge's answer is kept. */
  keepMs: number;
}

/** Asks the forge for the members of any team that is authorized. It throws if only such a team could tell. */
export async function mayAnswerNow({ engine, repos }: OperationDeps, { forge, login }: Account): Promise<boolean> {
  const repo = repos.find((name) => kindIn(name) === forge);
  return repo !== undefined && isAuthorizedNow(engine.ports, repo, login);
}

/** Gives the function that makes a caller of an account. */
export function callersOf(deps: OperationDeps, { operators, keepMs }: SignInSettings): (account: Account) => Caller {
  const { ports } = deps.engine;
  const known = new Map<string, { until: number; answer: Promise<boolean> }>();

  /** Asks a forge at most once in `keepMs`. While it is down its last answer stands, and any other failure is a no. */
  function kept(question: string, ask: () => Promise<boolean>): Promise<boolean> {
    const last = known.get(question);
    if (last && last.until > Date.now()) return last.answer;
    const answer = ask().catch((error) => {
      ports.log("warn", `it is not known whether ${question}`, { error: messageOf(error) });
      return error instanceof Outage && (last?.answer ?? false);
    });
    known.set(question, { until: Date.now() + keepMs, answer });
    return answer;
  }

  const canRead = ({ forge, login }: Account, repo: string) =>
    kindIn(repo) === forge &&
    kept(
      `${login} can read ${repo}`,
      async () => (await ports.source(repo).codeHost?.forge?.canRead?.(login)) ?? false,
    );

  async function visibleTo(account: Account, isOperator: boolean): Promise<string[]> {
    // No forge can say who may read a project's tickets, so the config does. Its items show their repository's code too.
    async function isVisible(source: string) {
      const project = deps.projects.find(({ tickets }) => tickets === source);
      if (!project) return canRead(account, source);
      return (isOperator || project.visibleTo === "repo-readers") && canRead(account, project.repo);
    }
    const sources = deps.repos;
    const visible = await Promise.all(sources.map(isVisible));
    const local = isOperator ? await deps.localRepositories.repos() : [];
    return [...sources.filter((_, at) => visible[at]), ...local.map(({ repo }) => repo)];
  }

  return (account) => {
    const { forge, login } = account;
    const isOperator = isAuthorized(login, forge, operators);
    return {
      account,
      isOperator,
      isAuthorized: () => kept(`${forge}:${login} is authorized`, () => mayAnswerNow(deps, account)),
      repos: () => visibleTo(account, isOperator),
    };
  };
}
