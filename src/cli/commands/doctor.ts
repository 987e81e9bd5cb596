import { existsSync } from "node:fs";
import { join } from "node:path";
import { commandsOf } from "../../config/adopt.js";
import { catalogOf } from "../../config/loops/catalog.js";
import { homeOf, loadConfig, type OperatorConfig, sourcesOf } from "../../config/operator.js";
import { readConfigFile } from "../../config/parse.js";
import { ignoredKeys, REPO_CONFIG_FILE } from "../../config/repo.js";
import { detectSuites } from "../../config/suites/detect.js";
import { LoopError, messageOf } from "../../errors.js";
import type { Loop } from "../../process/loop.js";
import { databaseWarning } from "../../server/database-warning.js";
import { workTreeOf } from "../git.js";
import type { Options } from "../options.js";
import { printResult } from "../output.js";
import {
  agentChecks,
  type Check,
  check,
  failures,
  forgeChecks,
  gitCheck,
  sandboxCheck,
  sandboxOf,
  showChecks,
  variableChecks,
} from "../setup/checks.js";
import { ignoredConfigChecks } from "../setup/ignored-config.js";
import { installChecks, networkChecks } from "../setup/network.js";
import { filesIn, repoConfigIn } from "../setup/repository.js";
import { tryTests } from "../setup/try-tests.js";
import { words } from "../setup/words.js";

export default async function doctor(options: Options): Promise<number> {
  const checks = await examine(options);
  const failed = failures(checks);
  printResult(
    options,
    { ok: !failed, checks },
    () => `${showChecks(checks)}\n\n${failed ? words.unhealthy(failed) : words.healthy}`,
  );
  if (checks.some(({ name, status }) => name === "config" && status === "fail")) return 2;
  return failed ? 1 : 0;
}

async function examine(options: Options): Promise<Check[]> {
  const git = await gitCheck();
  let loaded: ReturnType<typeof loadConfig>;
  try {
    loaded = loadConfig(process.env, options.config);
  } catch (error) {
    return [git, badConfig(error)];
  }
  const { config, file } = loaded;
  const { loops, mistakes } = catalogOf(config, homeOf(process.env));
  const sandbox = sandboxOf(config);
  const database = await databaseWarning(config, process.env);
  const [confinement, ...forges] = await Promise.all([
    sandboxCheck(sandbox),
    ...sourcesOf(config).map((repo) => forgeChecks(config, repo)),
  ]);
  return [
    git,
    check("config", "ok", existsSync(file) ? file : words.noConfig(file)),
    ...Object.values(mistakes).map((ofFile) => check("config", "fail", ofFile.join("\n"))),
    ...forges.flat(),
    ...variableChecks(config),
    ...agentChecks(config, sandbox),
    confinement,
    ...networkChecks(config),
    ...(database ? [check("database", "warn", database)] : []),
    ...(await examineRepository(options, config, loops, failures([git, confinement]) === 0)),
  ];
}

async function examineRepository(
  options: Options,
  config: OperatorConfig,
  loops: Loop[],
  canRun: boolean,
): Promise<Check[]> {
  const root = await workTreeOf(options.repo).catch((error) => (options.repoGiven ? Promise.reject(error) : null));
  if (!root) return [check("tests", "skip", words.outsideRepository)];
  let own: ReturnType<typeof repoConfigIn>;
  try {
    own = repoConfigIn(root, loops);
  } catch (error) {
    return [badConfig(error)];
  }
  const { suites } = await detectSuites(await filesIn(root));
  const commands = own?.commands ?? commandsOf(suites);
  const { setup, test } = commands;
  const file = join(root, REPO_CONFIG_FILE);
  const ignored = own ? ignoredKeys(readConfigFile(file), file) : [];
  const missing = own?.instructions.filter((path) => !existsSync(join(root, path))) ?? [];
  const checks = [
    own ? check("config", "ok", file) : check("config", "warn", words.noRepoConfig),
    ...(ignored.length > 0 ? [check("config", "warn", words.ignoredKeys(ignored))] : []),
    ...(own ? await ignoredConfigChecks(root) : []),
    ...missing.map((path) => check("config", "warn", words.noInstructions(path))),
    ...installChecks(config, root, suites),
    ...(test ? [] : [check("tests", "warn", words.noTests)]),
  ];
  if (!setup && !test) return checks;
  return [...checks, canRun ? await tryTests(root, config, commands) : check("tests", "skip", words.needsSandbox)];
}

function badConfig(error: unknown): Check {
  if (error instanceof LoopError) return check("config", "fail", messageOf(error));
  throw error;
}
