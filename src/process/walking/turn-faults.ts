import type { TurnFault } from "../facts.js";
import { notify } from "../hooks/entry.js";
import type { StepDraft } from "../step-draft.js";
import { whyEscalated } from "../words/causes.js";
import { notices } from "../words/notices.js";
import { escalate, hold } from "./holds.js";

/** Seconds to wait after each fault in a row. One more escalates. */
const BACKOFF = [2, 10];
const USAGE_LIMIT_WAIT = 15 * 60;
/** In seconds. Each wait is half of the time that the outage has lasted. */
const OUTAGE = { shortestWait: 5, longestWait: 5 * 60, patience: 60 * 60 };

const after = ({ now }: StepDraft, seconds: number) => new Date(Date.parse(now) + seconds * 1000).toISOString();

export function faulted(draft: StepDraft, fault: TurnFault): void {
  const { state } = draft;
  switch (fault.kind) {
    case "budget":
      hold(draft, "budget", fault.message);
      draft.say(notices.budget(draft, fault.message));
      notify(draft, "decision-pending");
      return;
    case "usage-limit": {
      const at = fault.retryAt && fault.retryAt > draft.now ? fault.retryAt : after(draft, USAGE_LIMIT_WAIT);
      if (state.agent.retry?.why !== "usage-limit") draft.say(notices.usageLimit(fault.message, at));
      state.agent.retry = { at, why: fault.kind };
      return;
    }
    case "outage":
      return waitOutOutage(draft, fault);
    case "cap":
      return escalate(draft, whyEscalated.overLimit, [fault.message]);
    case "balance":
      return escalate(draft, whyEscalated.noBalance, [fault.message]);
    case "login":
    case "setup":
      return escalate(draft, whyEscalated.cannotStart, [fault.message]);
    default: {
      const wait = BACKOFF[state.position.visit.faults++];
      if (wait) state.agent.retry = { at: after(draft, wait), why: fault.kind };
      else escalate(draft, whyEscalated.turnsFailed(state.position.visit.faults), [fault.message]);
    }
  }
}

function waitOutOutage(draft: StepDraft, { kind, message }: TurnFault): void {
  const { agent } = draft.state;
  const since = agent.retry?.since ?? draft.now;
  const lasted = (Date.parse(draft.now) - Date.parse(since)) / 1000;
  if (lasted >= OUTAGE.patience) return escalate(draft, whyEscalated.outage, [message]);
  const wait = Math.min(Math.max(lasted / 2, OUTAGE.shortestWait), OUTAGE.longestWait);
  agent.retry = { at: after(draft, wait), why: kind, since };
}

/** A conversation that has run out of room would only do so again, so the next try begins a new one. */
export function dropConversation(draft: StepDraft, { node, agent }: { node: string; agent: string }): void {
  const { conversations } = draft.state.agent;
  if (!conversations[agent] || (draft.hasPointer && draft.node.session === "fresh")) return;
  delete conversations[agent];
  draft.emit("conversation.restarted", { node, agent });
}
