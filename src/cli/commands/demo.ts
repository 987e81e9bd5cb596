import { select } from "@clack/prompts";
import { homeOf, loadConfig } from "../../config/operator.js";
import { withConnection } from "../connection.js";
import { createDemoHome, scriptedSettings } from "../demo/home.js";
import { scriptedAnswers } from "../demo/script.js";
import { TICKET } from "../demo/shop.js";
import { demoWords } from "../demo/words.js";
import { INTERRUPTED, interruption } from "../interruption.js";
import { permissionAsker } from "../live/permissions.js";
import { terminalAnswers } from "../live/terminal-answers.js";
import { arming, chooseLoop, walk } from "../live/walk.js";
import type { Options } from "../options.js";
import { isInteractive, printResult, say } from "../output.js";
import { checkAgent } from "../preflight.js";
import { checkText } from "../show/check-report.js";

/** From the operator's config, only what it takes to run their agent: the demo reaches no forge and notifies nobody. */
async function realSettings(agent: string, configFile?: string) {
  const { config } = loadConfig(process.env, configFile);
  await checkAgent({ config, home: homeOf(process.env) }, agent);
  return { agents: { default: agent, define: config.agents.define }, sandbox: config.sandbox, limits: config.limits };
}

export default async function demo(options: Options & { loop: string; agent?: string; yes?: boolean }) {
  const { agent } = options;
  const loop = chooseLoop(options.loop, ["work-item", "plan", "adhoc"]);
  const isAsked = isInteractive() && !options.yes;
  const settings = agent ? await realSettings(agent, options.config) : scriptedSettings(isAsked);
  const { path, home, env } = await createDemoHome(settings, Boolean(agent));
  const interrupt = interruption();
  const askPermission = isInteractive() ? permissionAsker(interrupt) : undefined;

  return withConnection({ env, askPermission }, async (connection) => {
    const { operations } = connection;
    const { ref } = await operations.create({ dir: path, ...TICKET });
    say(
      demoWords.opening({
        path,
        link: connection.link(),
        agent,
        isAsked,
        hasPhases: loop.nodes.some(({ skippable }) => skippable),
      }),
    );
    const answerer = isAsked ? terminalAnswers(connection) : scriptedAnswers(connection);
    const item = await walk(connection, { ref, body: arming(connection, loop, "") }, answerer, interrupt.signal);
    const { branch } = item;
    const result = { path, home, ref, branch };

    if (item.status !== "complete" || !branch) {
      printResult(options, result, () => demoWords.unfinished(item, path));
      return interrupt.signal.aborted ? INTERRUPTED : 1;
    }
    const report = await operations.check({ workItem: ref, recompute: true });
    printResult(options, result, () =>
      [demoWords.checking, checkText(report), "", demoWords.closing(path, branch)].join("\n"),
    );
    if (isAsked) {
      const leave = [{ value: "Leave" }];
      await select({ output: process.stderr, signal: interrupt.signal, message: demoWords.lingering, options: leave });
    }
    return report.ok ? 0 : 1;
  });
}
