import { LoopError } from "../../errors.js";
import { type Connection, isHolder, withConnection } from "../connection.js";
import { filled } from "../input.js";
import { INTERRUPTED, interruption } from "../interruption.js";
import { nextStepText, outcomeText } from "../live/carry.js";
import { lineAnswers } from "../live/line-answers.js";
import { permissionAsker } from "../live/permissions.js";
import { terminalAnswers } from "../live/terminal-answers.js";
import { arming, walk } from "../live/walk.js";
import { catalogFor, loopIn } from "../loops.js";
import type { Options } from "../options.js";
import { isInteractive, oneLine, paint, printResult, say, warn } from "../output.js";
import { checkAgent, checkRepository } from "../preflight.js";
import { itemJson } from "../show/item.js";
import { words } from "../words.js";

type RunOptions = Options & { loop: string; agent?: string };

const LONGEST_TITLE = 100;

function ticketOf(task: string): { title: string; body?: string } {
  const [first = ""] = task.split(/[\r\n]/);
  const title = first.length > LONGEST_TITLE ? `${first.slice(0, LONGEST_TITLE).replace(/\s+\S*$/, "")}…` : first;
  return title === task ? { title } : { title, body: task };
}

/** A daemon starts agents from its own environment, which may hold keys that this one lacks. */
async function checkMachine(connection: Connection, agent: string): Promise<void> {
  if (!connection.isDaemon()) return checkAgent(connection, agent);
  const { problem } = (await connection.operations.health()).sandbox;
  if (problem) throw new LoopError("refused", problem);
}

export default async function run(options: RunOptions, given: string): Promise<number> {
  const task = filled(given, words.emptyTask).trim();
  const loop = loopIn(catalogFor(options), options.loop);
  if (!loop.armedOn.includes("ticket")) throw new LoopError("misuse", words.notOnTickets(options.loop));
  const { isDirty } = await checkRepository(options.repo);
  const interrupt = interruption();
  const askPermission = isInteractive() ? permissionAsker(interrupt) : undefined;

  return withConnection({ ...options, askPermission }, async (connection) => {
    await checkMachine(connection, options.agent ?? connection.config.agents.default);
    const body = arming(connection, loop, task);
    if (isDirty) warn(words.uncommitted);
    if (askPermission && connection.config.sandbox.kind === "none" && !isHolder(connection)) warn(words.notAsked);
    const ticket = ticketOf(task);
    const { ref } = await connection.operations.create({ dir: options.repo, ...ticket });
    say(`${paint("bold", oneLine(ticket.title))}  ${paint("dim", ref)}\n`);

    using lines = isInteractive() ? null : lineAnswers();
    const answerer = lines ?? terminalAnswers(connection);
    const item = await walk(
      connection,
      { ref, body, loop: loop.name, agent: options.agent },
      answerer,
      interrupt.signal,
    );

    const outcome = await outcomeText(connection, item, options);
    printResult(options, itemJson(item), () => outcome);
    const next = nextStepText(connection, item);
    if (next) say(next);
    if (interrupt.signal.aborted) return INTERRUPTED;
    return item.status === "complete" || item.status === "waiting" ? 0 : 1;
  });
}
