import type { Agents, TurnRequest, TurnResult } from "../engine/ports/agents.js";
import { messageOf } from "../errors.js";
import type { TurnFault } from "../process/facts.js";
import { itemPaths } from "../workspace/layout.js";
import { usageOf } from "./last-turn.js";
import { launchOf } from "./launch.js";
import type { LiveAgent } from "./live-agent.js";
import { createPool } from "./pool.js";
import { shareIn } from "./shared-files.js";
import { readTranscript } from "./transcript.js";
import { runTurn, type TurnSettings } from "./turn.js";
import { words } from "./words.js";

export { agentProblem } from "./launch.js";

export interface AgentsOptions extends TurnSettings {
  /** How many agent processes may be alive at once, working or kept for a next turn. */
  maxLive: number;
}

const notStarted = (kind: TurnFault["kind"], message: string): TurnResult => ({
  conversation: null,
  usage: usageOf(null, 0, null),
  fault: { kind, message },
});

/** An MCP server goes too, since its settings may hold a token. */
function withoutPassEnv(options: AgentsOptions): AgentsOptions {
  const define = Object.entries(options.define).map(([name, agent]) => [
    name,
    { ...agent, passEnv: [], mcpServers: [] },
  ]);
  return { ...options, sandbox: options.sandbox.withoutPassEnv(), define: Object.fromEntries(define) };
}

export function createAgents(options: AgentsOptions): Agents {
  const pool = createPool<LiveAgent>(options.maxLive);
  const running = new Map<AbortController, Promise<unknown>>();
  let closed = false;

  async function pooledTurn(request: TurnRequest, signal: AbortSignal): Promise<TurnResult> {
    if (request.isSteeredByAnyone && !options.sandbox.isRestricted) return notStarted("setup", words.notRestricted);
    const settings = request.isSteeredByAnyone ? withoutPassEnv(options) : options;
    const launch = launchOf(request.agent, settings);
    if ("problem" in launch) return notStarted("setup", launch.problem);
    const problem = await options.sandbox.problem();
    if (problem) return notStarted("setup", problem);
    signal.throwIfAborted();

    const entry = await pool.take(request.item, signal);
    let keep = false;
    try {
      const result = await runTurn(settings, request, launch, entry, signal);
      keep = "report" in result && !request.fresh && !request.copy && !signal.aborted;
      return result;
    } finally {
      if (keep) pool.keep(entry);
      else await pool.drop(entry);
    }
  }

  return {
    async turn(request, signal) {
      const own = new AbortController();
      const stop = () => own.abort();
      signal.addEventListener("abort", stop);
      if (signal.aborted || closed) stop();
      const result = pooledTurn(request, own.signal).catch((error) =>
        notStarted("error", own.signal.aborted ? words.stopped : words.notRun(messageOf(error))),
      );
      running.set(own, result);
      try {
        return await result;
      } finally {
        running.delete(own);
        signal.removeEventListener("abort", stop);
        if (own.signal.aborted) await pool.release((entry) => entry.item === request.item);
      }
    },
    share: shareIn(options.home),
    release: (item) => pool.release((entry) => entry.item === item),
    transcript: (item, after) => readTranscript(itemPaths(options.home, item).transcript, after),
    async close() {
      closed = true;
      for (const turn of running.keys()) turn.abort();
      await Promise.all(running.values());
      await pool.release(() => true);
    },
  };
}
