import type { TurnRequest, TurnResult } from "../engine/ports/agents.js";
import type { RefusedHost } from "../process/facts.js";
import { itemPaths } from "../workspace/layout.js";
import { type Observer, waitBriefly } from "./agent-process.js";
import { initialize, setModelAndMode } from "./conversation.js";
import { detailsOf, Fault, faultOf, needsLogin } from "./faults.js";
import { turnFolders } from "./folders.js";
import { readLastTurn, usageOf, withRefused, writeLastTurn } from "./last-turn.js";
import type { AgentSettings, Launch } from "./launch.js";
import { type LiveAgent, startLive } from "./live-agent.js";
import type { PoolEntry } from "./pool.js";
import { redactor } from "./redactor.js";
import { blocksOf } from "./shared-files.js";
import { transcriptWriter } from "./transcript.js";
import { followOutput } from "./turn-output.js";
import { type PromptResponse, promptResponse } from "./updates.js";
import { type TurnLimits, watchdog } from "./watchdog.js";
import { words } from "./words.js";

export interface TurnSettings extends AgentSettings, TurnLimits {
  home: string;
  secrets: string[];
  /** Asked only when there is no sandbox. Without it, everything is allowed. */
  askPermission?: ((request: { title: string }) => Promise<boolean>) | undefined;
}

/** Runs one turn on the entry's process, or on one that it starts there. It throws only before any agent is spoken to. */
export async function runTurn(
  settings: TurnSettings,
  request: TurnRequest,
  launch: Launch,
  entry: PoolEntry<LiveAgent>,
  signal: AbortSignal,
): Promise<TurnResult> {
  const secrets = [...settings.secrets, ...launch.keys];
  const { redact } = redactor(secrets);
  const addToTranscript = transcriptWriter(itemPaths(settings.home, request.item).transcript, request.node);
  const output = followOutput(addToTranscript, secrets);

  const lastTurnFile = turnFolders(settings.home, request).lastTurn;
  const earlier = lastTurnFile ? readLastTurn(lastTurnFile) : undefined;
  const interrupted = earlier?.key === request.key ? earlier : undefined;
  const wanted = lastTurnFile ? (interrupted?.conversation ?? request.conversation) : null;

  const timer = watchdog(settings, signal, () => entry.agent?.process.output() ?? "");
  let conversation: string | null = null;
  let answer: Promise<PromptResponse> | undefined;
  let response: PromptResponse | undefined;
  let usdBefore = 0;
  const refusedEarlier = earlier?.refused ?? [];
  const refusedHosts: RefusedHost[] = [];

  const observer: Observer = {
    active: timer.active,
    // What arrives before the prompt is sent is history being replayed.
    update: (id, update) => answer && id === conversation && output.take(update),
    async allows(title) {
      const ask = launch.sandboxed ? undefined : settings.askPermission;
      const allowed = !ask || (await timer.pauseFor(ask({ title: redact(title) }).catch(() => false)));
      output.tool(words.permission(title, allowed));
      return allowed;
    },
  };

  async function open(id: string | null) {
    await entry.agent?.end();
    const live = await startLive(settings, request, launch, secrets, id);
    entry.agent = live;
    live.process.observe(observer);
    const opener = await timer.guard(initialize(live.process, launch, live.cwd));
    try {
      live.conversation = await timer.guard(id === null ? opener.begin() : opener.load(id));
      return { live, opened: live.conversation };
    } catch (error) {
      if (id === null || timer.isOver() || needsLogin(error)) throw error;
      addToTranscript("note", words.notLoaded(redact(detailsOf(error)).slice(0, 2000)));
      // In a new process, since a damaged conversation may have crashed or hung this one.
      return open(null);
    }
  }

  async function converse(): Promise<string> {
    const kept = entry.agent?.canContinue(request, wanted) ? entry.agent : undefined;
    kept?.process.observe(observer);
    const { live, opened } = kept?.conversation ? { live: kept, opened: kept.conversation } : await open(wanted);
    conversation = opened.id;
    const isNew = conversation !== wanted || interrupted?.isNew === true;
    usdBefore = live.usd;
    if (conversation === earlier?.conversation) {
      if (!kept && !launch.preset?.costAtLoad) usdBefore = earlier.usdAfter;
      // A crash left the cost of the interrupted turn unrecorded, so it goes to this one.
      if (interrupted) usdBefore = Math.min(usdBefore, interrupted.usdBefore);
    }
    const save = (usdAfter: number) => {
      live.usd = usdAfter;
      refusedHosts.push(...live.process.takeRefused());
      if (!lastTurnFile) return;
      // A turn that is stopped in good order is billed for itself.
      const billed = signal.aborted && answer ? usdAfter : usdBefore;
      writeLastTurn(lastTurnFile, {
        key: request.key,
        conversation: opened.id,
        isNew,
        usdBefore: billed,
        usdAfter,
        refused: withRefused(refusedEarlier, refusedHosts, answer !== undefined),
      });
    };
    save(usdBefore);

    await timer.guard(setModelAndMode(live.process, launch, opened));
    const given = await timer.guard(timer.pauseFor(request.prompt(isNew)));
    const asked = typeof given === "string" ? { text: given } : given;
    const prompt = { ...asked, text: asked.text + words.refusedHosts(refusedEarlier.filter((one) => one.isNew)) };
    addToTranscript("prompt", redact(prompt.text));
    const { agent } = live.process;
    answer = agent
      .request("session/prompt", { sessionId: opened.id, prompt: blocksOf(prompt, opened.takesPictures) })
      .then((raw) => {
        response = promptResponse.parse(raw ?? {});
        return response;
      });
    try {
      return output.report((await timer.guard(answer)).stopReason);
    } catch (error) {
      // An agent that is asked to stop tells what it has spent.
      const cancelled = error instanceof Fault && !response && agent.notify("session/cancel", { sessionId: opened.id });
      await waitBriefly(Promise.allSettled([cancelled, answer]));
      throw error;
    } finally {
      output.flush();
      save(output.totalUsd() ?? usdBefore);
    }
  }

  const ended = await converse().then(
    (report) => ({ report }),
    (error) => ({ fault: faultOf(error, launch, redact) }),
  );
  timer.end();
  entry.agent?.process.observe();
  const overCap = await entry.agent?.process.overCap();
  const outcome = overCap ? { fault: { kind: "cap" as const, message: redact(overCap) } } : ended;
  try {
    if ("fault" in outcome) addToTranscript("note", outcome.fault.message);
  } catch {
    // The fault itself is what the caller needs, on a full disk above all.
  }
  const tokens = launch.preset?.countsLastRequest && output.usedTools() ? null : response?.usage;
  // An agent that never answered may not have kept the prompt, and only a conversation's first holds the ticket.
  if ("fault" in outcome && conversation !== wanted && !output.hasBegun()) conversation = null;
  return {
    conversation,
    usage: usageOf(tokens, usdBefore, output.totalUsd()),
    ...(refusedHosts.length > 0 && { refusedHosts }),
    ...outcome,
  };
}
