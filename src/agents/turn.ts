import type { TurnRequest, TurnResult } from "../engine/ports/agents.js";
import { itemPaths } from "../workspace/layout.js";
import { type Observer, waitBriefly } from "./agent-process.js";
import { greet, setModelAndMode } from "./conversation.js";
import { detailsOf, Fault, faultOf, needsLogin } from "./faults.js";
import { turnFolders } from "./folders.js";
import type { AgentSettings, Launch } from "./launch.js";
import { readLedger, usageOf, writeLedger } from "./ledger.js";
import { type LiveAgent, startLive } from "./live-agent.js";
import type { Seat } from "./pool.js";
import { redactor } from "./redactor.js";
import { followReply } from "./reply.js";
import { recorder } from "./transcript.js";
import { type PromptResponse, promptResponse } from "./updates.js";
import { type TurnLimits, watchdog } from "./watchdog.js";
import { words } from "./words.js";

export interface TurnSettings extends AgentSettings, TurnLimits {
  home: string;
  secrets: string[];
  /** Asked only when there is no sandbox. Without it, everything is allowed. */
  askPermission?: ((request: { title: string }) => Promise<boolean>) | undefined;
}

/** Runs one turn on the seat's process, or on one that it starts there. It throws only before any agent is spoken to. */
export async function runTurn(
  settings: TurnSettings,
  request: TurnRequest,
  launch: Launch,
  seat: Seat<LiveAgent>,
  signal: AbortSignal,
): Promise<TurnResult> {
  const secrets = [...settings.secrets, ...launch.keys];
  const { redact } = redactor(secrets);
  const record = recorder(itemPaths(settings.home, request.item).transcript, request.node);
  const reply = followReply(record, secrets);

  const ledgerFile = turnFolders(settings.home, request).ledger;
  const earlier = ledgerFile ? readLedger(ledgerFile) : undefined;
  const interrupted = earlier?.key === request.key ? earlier : undefined;
  const wanted = ledgerFile ? (interrupted?.conversation ?? request.conversation) : null;

  const dog = watchdog(settings, signal, () => seat.occupant?.process.output() ?? "");
  let conversation: string | null = null;
  let answer: Promise<PromptResponse> | undefined;
  let response: PromptResponse | undefined;
  let usdBefore = 0;

  const observer: Observer = {
    active: dog.active,
    // What arrives before the prompt is sent is history being replayed.
    update: (id, update) => answer && id === conversation && reply.take(update),
    async allows(title) {
      const ask = launch.sandboxed ? undefined : settings.askPermission;
      const allowed = !ask || (await dog.excuse(ask({ title: redact(title) }).catch(() => false)));
      reply.tool(words.permission(title, allowed));
      return allowed;
    },
  };

  async function open(id: string | null) {
    await seat.occupant?.end();
    const live = await startLive(settings, request, launch, secrets, id);
    seat.occupant = live;
    live.process.observe(observer);
    const opener = await dog.guard(greet(live.process, launch, live.cwd));
    try {
      live.conversation = await dog.guard(id === null ? opener.begin() : opener.load(id));
      return { live, opened: live.conversation };
    } catch (error) {
      if (id === null || dog.isOver() || needsLogin(error)) throw error;
      record("note", words.notLoaded(redact(detailsOf(error)).slice(0, 2000)));
      // In a new process, since a damaged conversation may have crashed or hung this one.
      return open(null);
    }
  }

  async function converse(): Promise<string> {
    const kept = seat.occupant?.suits(request, wanted) ? seat.occupant : undefined;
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
      if (!ledgerFile) return;
      // A turn that is stopped in good order is billed for itself.
      const billed = signal.aborted && answer ? usdAfter : usdBefore;
      writeLedger(ledgerFile, { key: request.key, conversation: opened.id, isNew, usdBefore: billed, usdAfter });
    };
    save(usdBefore);

    await dog.guard(setModelAndMode(live.process, launch, opened));
    const text = await dog.guard(dog.excuse(request.prompt(isNew)));
    record("prompt", redact(text));
    const { agent } = live.process;
    answer = agent.request("session/prompt", { sessionId: opened.id, prompt: [{ type: "text", text }] }).then((raw) => {
      response = promptResponse.parse(raw ?? {});
      return response;
    });
    try {
      return reply.report((await dog.guard(answer)).stopReason);
    } catch (error) {
      // An agent that is asked to stop tells what it has spent.
      const asked = error instanceof Fault && !response && agent.notify("session/cancel", { sessionId: opened.id });
      await waitBriefly(Promise.allSettled([asked, answer]));
      throw error;
    } finally {
      reply.flush();
      save(reply.totalUsd() ?? usdBefore);
    }
  }

  const ended = await converse().then(
    (report) => ({ report }),
    (error) => ({ fault: faultOf(error, launch, redact) }),
  );
  dog.end();
  seat.occupant?.process.observe();
  const overCap = await seat.occupant?.process.overCap();
  const outcome = overCap ? { fault: { kind: "error" as const, message: redact(overCap) } } : ended;
  try {
    if ("fault" in outcome) record("note", outcome.fault.message);
  } catch {
    // The fault itself is what the caller needs, on a full disk above all.
  }
  const tokens = launch.preset?.countsLastRequest && reply.usedTools() ? null : response?.usage;
  // An agent that never answered may not have kept the prompt, and only a conversation's first holds the ticket.
  if ("fault" in outcome && conversation !== wanted && !reply.hasBegun()) conversation = null;
  return { conversation, usage: usageOf(tokens, usdBefore, reply.totalUsd()), ...outcome };
}
