import type { ControlCommand, GivenCommand } from "../../reading/commands.js";
import { isControl } from "../../reading/commands.js";
import { IMAGE, ownText, ownWords } from "../../reading/own-words.js";
import { isOfferedIn } from "../catalog.js";
import type { Ticket } from "../facts.js";
import type { Said } from "../inputs.js";
import type { Loop } from "../loop.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { whyHeld } from "../words/causes.js";
import { notices, whyNot } from "../words/notices.js";
import { arm, canArm } from "./arming.js";
import { pause, release, resume, stop } from "./holds.js";
import { checksFailed } from "./on-pull-request.js";
import { keepQuietly } from "./quiet-remarks.js";
import { reworkRefusedPush } from "./refused-push.js";

/** What became of a command, or the reason why it does not apply. */
type CommandResult =
  "armed" | "reply" | "handed-to-graph" | "paused" | "resumed" | "stopped" | "cleaned" | { not: string };

export function obey(draft: StepDraft, command: GivenCommand, reply: Reply, said: Said): CommandResult {
  const { reading: name, rest } = command;
  const { hasCode, hasQuote } = ownWords(reply.text);
  // A quote may be the task itself. Beside any other command it is only what the person is answering.
  const saysMore =
    rest ||
    hasCode ||
    reply.whole !== reply.text ||
    ownText(reply.text).includes(IMAGE) ||
    (hasQuote && !isControl(name));
  const words = saysMore ? reply.whole : "";
  const result = isControl(name) ? control(draft, name, words, reply, said) : armIn(draft, name, words, reply, said);
  const effect = typeof result === "string" ? result : "not-applicable";
  draft.events.unshift({ type: "control.command", command: name, by: reply.by, effect });
  if (typeof result !== "string") draft.say(notices.notApplicable(draft, name, result.not), reply.thread);
  else if (saysMore && !["armed", "reply"].includes(result))
    keepQuietly(draft, reply, name === "resume" && draft.atReviewer ? { answers: "" } : undefined);
  return result;
}

function control(draft: StepDraft, name: ControlCommand, words: string, reply: Reply, said: Said): CommandResult {
  const { state } = draft;
  const live = state.life === "live" && state.hold?.kind !== "stopped";
  switch (name) {
    case "execute":
      if (live && state.gate?.kind === "goal") return { not: whyNot.goalFirst };
      if (!live || state.gate?.kind !== "selection") return { not: whyNot.noChecklist };
      state.gate.replies.push(reply);
      state.gate.checklist = null;
      return "handed-to-graph";
    case "pause":
      if (!live || state.hold) return { not: whyNot.status(draft) };
      pause(draft, reply.by);
      return "paused";
    case "resume":
      // With no daemon, this is how the operator has an interrupted item carried on.
      if (!state.hold && said.operator && state.effects.awaiting) return "resumed";
      if (!state.hold) return { not: whyNot.status(draft) };
      if (state.branch.info?.isOthersPull && state.pullRequest.current?.state === "closed")
        return { not: whyNot.pullClosed };
      if (state.position.next === "question" && (words || state.agent.pending.some(({ kind }) => kind === "remark")))
        draft.go("turn");
      resume(draft);
      if (words) reworkRefusedPush(draft);
      if (state.pullRequest.missedChecks)
        checksFailed(draft, state.pullRequest.missedChecks.head, state.pullRequest.missedChecks.failed);
      return "resumed";
    case "stop":
      if (!live) return { not: whyNot.status(draft) };
      stop(draft, whyHeld.stopped(reply.by));
      return "stopped";
    case "cleanup":
      if (!state.branch.info && !live) draft.emit("graph.skipped", { reason: "no-spec-dir" });
      if (!live && (!state.branch.info || state.branch.checkoutReleased)) return { not: whyNot.noCheckout };
      if (live) stop(draft, whyHeld.cleanedUp(reply.by));
      release(draft);
      return "cleaned";
  }
}

function armIn(draft: StepDraft, command: string, words: string, reply: Reply, said: Said): CommandResult {
  const { state, rules } = draft;
  const ticket = said.ticket ?? state.ticket;
  if (!ticket) return { not: whyNot.noTicket };
  const loop = loopFor(draft, command, ticket);
  if ("not" in loop) return loop;
  // The loop's file can change between the routing of a comment and its reading.
  if ((loop.workspace === "read-only") !== draft.isReadOnly) return { not: whyNot.notOffered(loop) };
  // Relaying would let the agent write.
  const how =
    rules.graphEnabled || draft.isReadOnly
      ? ({ mode: "agent", loop } as const)
      : ({ mode: "relay", loop: null } as const);
  if (canArm(draft, how.loop)) {
    arm(draft, { ...how, by: reply.by, at: reply.at, words, agent: said.operator?.agent ?? null }, ticket);
    return "armed";
  }
  const sameLoop = loop.name === state.arming?.loop?.name;
  const isReply = draft.isRelay || (sameLoop && (loop.keywordIsReply || state.gate?.kind === "goal"));
  return isReply ? "reply" : { not: whyNot.alreadyArmed(draft) };
}

/** The loop that a command arms here. */
function loopFor(draft: StepDraft, command: string, ticket: Ticket): Loop | { not: string } {
  const place = draft.ref.pull ? "inner" : ticket.isPull ? "pull-request" : "ticket";
  const loop = draft.rules.loops.find((loop) => loop.command === command && loop.armedOn.includes(place));
  if (!loop) return { not: place === "ticket" ? whyNot.onlyOnPullRequest : whyNot.onPullRequest(draft) };
  return isOfferedIn(loop, draft.ref.repo) ? loop : { not: whyNot.notOffered(loop) };
}
