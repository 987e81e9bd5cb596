import { agentProblem } from "../../agents/launch.js";
import { agentsInUse, homeOf, type OperatorConfig } from "../../config/operator.js";
import { openSandbox } from "../../config/sandbox.js";
import { webhookSecretIn } from "../../config/tracker-schema.js";
import { messageOf } from "../../errors.js";
import { isAuthorized, teamsAmong } from "../../reading/authors.js";
import { kindIn } from "../../source-kinds.js";
import { adapterOf, type Kind, kindsOf } from "../../trackers/adapters.js";
import { createSources } from "../../trackers/sources.js";
import type { Sandbox } from "../../workspace/sandbox.js";
import { gitSays } from "../git.js";
import { columns, paint, plain } from "../output.js";
import { words as cliWords } from "../words.js";
import { whoIsAuthorized } from "./people.js";
import { words } from "./words.js";

export interface Check {
  name: string;
  status: "ok" | "warn" | "fail" | "skip";
  /** For a warning or a failure, it holds the fix. */
  message: string;
}

export const check = (name: string, status: Check["status"], message: string): Check => ({ name, status, message });

const failOn = (name: string, problem: string | null, fine: string): Check =>
  check(name, problem ? "fail" : "ok", problem ?? fine);

export const failures = (checks: Check[]): number => checks.filter(({ status }) => status === "fail").length;

const COLOURS = { ok: "green", warn: "yellow", fail: "red", skip: "dim" } as const;

export const showChecks = (checks: Check[]): string =>
  columns(
    checks.flatMap(({ name, status, message }) =>
      plain(message)
        .split("\n")
        .map((line, at) => (at ? ["", "", line] : [paint(COLOURS[status], status), name, line])),
    ),
  );

export const sandboxOf = (config: OperatorConfig): Sandbox =>
  openSandbox(config, { home: homeOf(process.env), env: process.env });

// The first with `merge-tree --write-tree`, which merges in the mirror.
const LEAST_GIT = "2.38";

export async function gitCheck(): Promise<Check> {
  const version = (await gitSays("/", "--version"))?.match(/\d+\.\d+(\.\d+)?/)?.[0];
  if (!version) return check("git", "fail", cliWords.noGit);
  const isOld = version.localeCompare(LEAST_GIT, "en", { numeric: true }) < 0;
  return failOn("git", isOld ? words.oldGit(version, LEAST_GIT) : null, version);
}

export async function sandboxCheck(sandbox: Sandbox): Promise<Check> {
  if (sandbox.kind === "none") return check("sandbox", "warn", words.noSandbox);
  return failOn("sandbox", await sandbox.problem(), sandbox.kind);
}

export function agentChecks(config: OperatorConfig, sandbox: Sandbox): Check[] {
  const settings = { env: process.env, sandbox, define: config.agents.define };
  return agentsInUse(config).map((name) => failOn("agent", agentProblem(name, settings), words.agentFound(name)));
}

export function variableChecks({ webhooks, repos, trackers, notifications, database }: OperatorConfig): Check[] {
  const signed = webhooks.enabled ? kindsOf(repos) : [];
  const needed = new Map([
    ...signed.map((kind) => [`trackers.${kind}.webhookSecretEnv`, webhookSecretIn(trackers[kind])] as const),
    ...Object.entries(notifications).map(([key, variable]) => [`notifications.${key}`, variable] as const),
    ["database.urlEnv", database.urlEnv],
  ]);
  return [...needed].flatMap(([key, variable]) =>
    variable ? [failOn("secret", process.env[variable] ? null : words.unset(variable, key), `${variable} is set`)] : [],
  );
}

/** The logins that may give commands on a forge. */
export const peopleOn = (kind: Kind, { authorizedUsers }: OperatorConfig["routing"]): string[] =>
  authorizedUsers.flatMap((user) => {
    const login = user.replace(/^[^:]*:/, "");
    return isAuthorized(login, kind, [user]) ? login : [];
  });

/** False too if the forge cannot be asked, which `forgeChecks` reports. */
export async function maySetStatus(config: OperatorConfig, repo: string): Promise<boolean> {
  try {
    return (await createSources(config.trackers, process.env)(repo).codeHost?.forge?.maySetStatus()) ?? false;
  } catch {
    return false;
  }
}

export async function forgeChecks(config: OperatorConfig, repo: string): Promise<Check[]> {
  const kind = kindIn(repo) as Kind;
  const users = config.routing.authorizedUsers;
  const people = peopleOn(kind, config.routing).length ? [] : [check("people", "fail", words.nobody(repo))];
  try {
    const source = createSources(config.trackers, process.env, { projects: () => config.projects })(repo);
    const access = await source.feed?.access();
    for (const team of teamsAmong(users, kind)) await source.teams?.members(team);
    if (!access) return people;
    const { login, lacks } = access;
    const findPeople = source.feed?.findPeople;
    const ids = findPeople && (await whoIsAuthorized(findPeople, kind, repo, peopleOn(kind, config.routing)));
    return [
      check("forge", "ok", words.postsAs(repo, login)),
      ...lacks.map((lack) =>
        check("forge", adapterOf(kind).bearableLacks?.includes(lack) ? "warn" : "fail", `${repo}: ${lack}`),
      ),
      ...(isAuthorized(login, kind, users) ? [check("people", "warn", words.ownToken(login))] : []),
      ...(ids?.map(({ status, message }) => check("people", status, message)) ?? people),
    ];
  } catch (error) {
    return [check("forge", "fail", `${repo}: ${messageOf(error)}`), ...people];
  }
}
