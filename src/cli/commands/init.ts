import { existsSync } from "node:fs";
import { join } from "node:path";
import { agentProblem } from "../../agents/launch.js";
import { presetNames, presets } from "../../agents/presets.js";
import { commandsOf, repoConfigText } from "../../config/adopt.js";
import { configFileOf, loadConfig, type OperatorConfig, parseOperatorConfig } from "../../config/operator.js";
import { readConfigFile } from "../../config/parse.js";
import { REPO_CONFIG_FILE } from "../../config/repo.js";
import { detectSuites } from "../../config/suites/detect.js";
import { withReports } from "../../config/suites/reports.js";
import { setupInputsOf } from "../../config/suites/setup-inputs.js";
import type { Suite } from "../../config/suites/suite.js";
import { keywordFor } from "../../reading/commands.js";
import { kindIn } from "../../source-kinds.js";
import { adapterOf } from "../../trackers/adapters.js";
import { gitSays, workTreeOf } from "../git.js";
import { catalogFor } from "../loops.js";
import type { Options } from "../options.js";
import { paint, plain, printResult } from "../output.js";
import { type Ask, asker } from "../setup/ask.js";
import {
  agentChecks,
  type Check,
  check,
  failures,
  forgeChecks,
  gitCheck,
  maySetStatus,
  peopleOn,
  sandboxCheck,
  sandboxOf,
  showChecks,
} from "../setup/checks.js";
import { type Written, writeConfig } from "../setup/files.js";
import { type FoundForge, findForge, findLogins } from "../setup/find-forge.js";
import { ignoredConfigChecks } from "../setup/ignored-config.js";
import { chooseRegistries, installChecks, missingHosts, networkChecks } from "../setup/network.js";
import { withFindings } from "../setup/operator-file.js";
import { filesIn, guessUnittest, repoConfigIn } from "../setup/repository.js";
import { suiteChecks } from "../setup/suite-checks.js";
import { OPERATOR_FILE, words } from "../setup/words.js";

export default async function init(options: Options & { yes?: boolean }): Promise<void> {
  const ask = asker(options.yes ?? false);
  const root = await workTreeOf(options.repo);
  const file = configFileOf(process.env, options.config);
  const isNew = !existsSync(file);
  const text = isNew ? OPERATOR_FILE : readConfigFile(file);
  const before = parseOperatorConfig(text, file);

  const own = repoConfigIn(root, isNew ? [] : catalogFor({ config: file }).loops);
  const tree = await filesIn(root);
  const found = await detectSuites(tree);
  const reporting = await withReports(found.suites, tree, (program) => Boolean(sandboxOf(before).which(program)));
  const commands = own?.commands ?? {
    ...(await findCommands(root, reporting, ask)),
    setupInputs: await setupInputsOf(tree, found.suites),
  };
  const record = own ? undefined : await chooseRecord(ask);
  const origin = await findForge(root, before, ask);
  const forge = "local" in origin ? null : origin;
  const operator = withFindings(text, before, {
    forge,
    logins: forge && !hasPeople(before, forge) ? await findLogins(root, before, forge, ask) : [],
    agent: isNew ? findAgent(before) : null,
    sandbox: process.platform === "darwin" && before.sandbox.kind === "bubblewrap" ? "srt" : null,
    hosts: missingHosts(before, found.suites),
    registries: await chooseRegistries(before, root, found.suites, ask),
  });
  // Nothing is written until every question is answered and the result is known to load.
  const settings = parseOperatorConfig(operator.text, file);
  const status = !own && forge !== null && (await maySetStatus(settings, forge.repo));
  const repoFiles = writeConfig(
    join(root, REPO_CONFIG_FILE),
    "harness-config",
    repoConfigText(commands, record, status),
    [],
  );
  const files = [...writeConfig(file, "cli-config", operator.text, operator.changes), ...repoFiles];

  const { config } = loadConfig(process.env, file);
  const sandbox = sandboxOf(config);
  const checks = [
    await gitCheck(),
    ...("local" in origin ? [check("forge", "skip", origin.local)] : await forgeChecks(config, origin.repo)),
    ...agentChecks(config, sandbox),
    await sandboxCheck(sandbox),
    ...networkChecks(config),
    ...installChecks(config, root, found.suites),
    commands.test ? check("tests", "skip", words.untried(commands.test)) : check("tests", "warn", words.noTests),
    ...(own ? [] : suiteChecks(found, sandbox)),
    ...(!own && commands.setup && !commands.setupInputs?.length ? [check("tests", "warn", words.setupNotShared)] : []),
    ...(await ignoredConfigChecks(root)),
  ];
  const next = [
    ...(failures(checks) ? [words.next.fix] : []),
    ...(forge && (await gitSays(root, "status", "--porcelain", "--ignored", "--", ".the-loop"))
      ? [words.next.commit]
      : []),
    ...(forge ? [words.next.start, whatToComment(config, forge)] : [words.next.local]),
  ];
  printResult(options, { repo: forge?.repo ?? null, files, checks, next }, () => show(files, checks, next));
}

async function findCommands(root: string, { suites, report }: { suites: Suite[]; report?: string }, ask: Ask) {
  const { setup, test } = commandsOf(suites);
  return { setup, report, test: test ?? (await ask({ message: words.ask.test, guess: await guessUnittest(root) })) };
}

async function chooseRecord(ask: Ask) {
  const must = { match: /^(branch|aside)$/i, otherwise: words.ask.notRecord };
  // Scripts that run `init` and then `check` in CI rely on the record being on the branch.
  const answer = await ask({ message: words.ask.record, guess: "branch", suggestion: "aside", must });
  return answer?.toLowerCase() === "aside" ? "aside" : "branch";
}

/** A bare login belongs to the forge that the config already watches. */
function hasPeople({ routing, repos }: OperatorConfig, { kind }: FoundForge): boolean {
  const bareIsOurs = repos.every((repo) => kindIn(repo) === kind);
  return routing.authorizedUsers.some((user) => (user.includes(":") ? user.includes(`${kind}:`) : bareIsOurs));
}

/** The first preset that is ready or, failing that, installed. */
function findAgent(config: OperatorConfig): string | null {
  const sandbox = sandboxOf(config);
  const installed = presetNames.filter((name) => sandbox.which(presets[name].command[0]));
  return (
    installed.find((name) => !agentProblem(name, { env: process.env, sandbox, define: {} })) ?? installed[0] ?? null
  );
}

function whatToComment({ trackers, routing }: OperatorConfig, { kind, repo }: FoundForge): string {
  const tickets = adapterOf(kind).ticketsUrl(trackers[kind], repo.slice(kind.length + 1));
  const ways = (["do", "plan", "start"] as const).flatMap((name) => {
    const keyword = keywordFor(routing.control.keywords, name);
    return keyword ? [`\`${keyword}\` ${words.next.ways[name]}`] : [];
  });
  return words.next.comment(tickets, ways, peopleOn(kind, routing));
}

function show(files: Written[], checks: Check[], next: string[]): string {
  const written = files.flatMap(({ path, action, changes }) => [
    `${action} ${path}`,
    ...changes.map((one) => `  ${one}`),
  ]);
  const steps = next.map((step, at) => `  ${at + 1}. ${step}`);
  return [plain(written.join("\n")), showChecks(checks), `${paint("bold", "Next")}\n${plain(steps.join("\n"))}`].join(
    "\n\n",
  );
}
