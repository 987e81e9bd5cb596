import { LoopError } from "../../errors.js";
import type { Order } from "../../process/inputs.js";
import { notices } from "../../process/words/notices.js";
import type { Operations } from "../ports/operations.js";
import { detailView } from "../present.js";
import type { JournalEvent, Move, Skips } from "../views.js";
import { allowable } from "./allowing.js";
import { changesOf, checkedRef, nameOf, OPERATOR, type OperationDeps, stateOf, submit } from "./deps.js";
import { sourceOf } from "./idempotency.js";
import { ensure, given, isWatched, listenTo, refusalIn, ticketOf } from "./preparing.js";
import { words } from "./words.js";

/** The operations by which an operator steers an item. Each is one input, so each is in the journal. */
export function orders(
  deps: OperationDeps,
): Pick<Operations, "allow" | "skip" | "force" | "start" | "complete" | "advance"> {
  const { engine, intake, caller } = deps;
  const { store } = engine.ports;

  /** Gives an order, and waits until the item has done all that follows from it, or has begun an agent's turn. */
  async function move(workItem: string, order: Order, source: string | null, since?: number): Promise<Move> {
    const newest = since ?? (await store.lastEventId());
    const changes = changesOf(deps, workItem);
    try {
      const own = await submit(deps, workItem, order, { source });
      const refusal = refusalIn(own);
      // The events of an order that is repeated are older than this call.
      const after = Math.min(newest, ...own.map(({ id }) => id - 1));
      for (; !changes.ended; await changes.next()) {
        const found = await store.item(workItem);
        if (!found) break;
        const { currentNode, status, settled } = detailView(found, []);
        if (refusal)
          return { result: refusal.result as Move["result"], currentNode, status, messages: [String(refusal.message)] };
        if (!settled && found.state.effects.awaiting?.type !== "turn") continue;
        const events = await store.events({ ref: workItem, after, limit: 1000 });
        return { currentNode, status, ...outcomeOf(events, found.item.asks?.summary ?? found.item.activity) };
      }
      throw new LoopError("refused", words.closing);
    } finally {
      changes.stop();
    }
  }

  return {
    async skip(request) {
      const { workItem, nodes, reason, actor, currentNode } = request;
      given(reason, "reason", words.emptyReason);
      if (nodes.length === 0) throw new LoopError("misuse", words.noNodes);
      await ensure(deps, workItem);
      const order: Order = { type: "skip", tokens: nodes, by: nameOf(deps, actor), reason, seenAt: currentNode };
      const events = await submit(deps, workItem, order, { source: sourceOf(caller, "skip", request) });
      refusalIn(events);
      const of = (type: string) => events.find((event) => event.type === type);
      return {
        declared: of("graph.skips_declared")?.nodes ?? [],
        rejected: of("graph.skips_rejected")?.rejected ?? [],
      } as Skips;
    },

    async allow(request) {
      const { workItem, paths, reason, actor } = request;
      given(reason, "reason", words.emptyReason);
      if (paths.length === 0) throw new LoopError("misuse", words.noPaths);
      const files = [...new Set(paths.map((path) => allowable(path, engine.ports.protectedPaths)))];
      await ensure(deps, workItem);
      const order: Order = { type: "allow", paths: files, by: nameOf(deps, actor), reason };
      await submit(deps, workItem, order, { source: sourceOf(caller, "allow", request) });
      return { allowed: (await stateOf(deps, workItem)).branch.allowed.map(({ path }) => path) };
    },

    async force(request) {
      const { workItem, toNode, reason, actor, currentNode } = request;
      given(reason, "reason", words.emptyReason);
      await stateOf(deps, workItem);
      const order: Order = { type: "force", to: toNode, by: nameOf(deps, actor), reason, seenAt: currentNode };
      return move(workItem, order, sourceOf(caller, "force", request));
    },

    async start(request) {
      const { workItem, dir, loop } = request;
      const ticket = await ticketOf(deps, workItem);
      await listenTo(deps, workItem);
      const order: Order = { type: "start", by: OPERATOR, dir, loop, ticket };
      const moved = await move(workItem, order, sourceOf(caller, "start", request));
      if (!isWatched(deps, workItem)) moved.messages.push(words.readByAdvance(checkedRef(workItem).repo));
      return moved;
    },

    async complete(request) {
      const { workItem, node = null } = request;
      await ensure(deps, workItem);
      return move(workItem, { type: "claim", node }, sourceOf(caller, "complete", request));
    },

    async advance({ workItem }) {
      await ensure(deps, workItem);
      const since = await store.lastEventId();
      const { gate } = await stateOf(deps, workItem);
      // An unreachable tracker leaves the gate waiting.
      if (gate) await intake.read(checkedRef(workItem).repo, { pulls: [], checks: true }).catch(() => {});
      return move(workItem, { type: "advance" }, null, since);
    },
  };
}

function outcomeOf(events: JournalEvent[], waitingFor: string | null): Pick<Move, "result" | "messages"> {
  const last = (...types: string[]) => events.findLast(({ type }) => types.includes(type));
  const warnings = events.filter(({ type }) => type === "graph.warning").map(({ message }) => `warning: ${message}`);
  const [blocked, failed] = [last("graph.blocked"), last("graph.skipped", "graph.escalated")];
  if (blocked) {
    const messages = [...(blocked.messages as string[]), ...(failed ? [words.escalated(String(failed.reason))] : [])];
    return { result: "blocked", messages };
  }
  if (failed?.type === "graph.skipped")
    return { result: "refused", messages: [notices.notPlaced(String(failed.reason), String(failed.detail))] };
  if (failed) return { result: "refused", messages: [failed.reason, failed.details].flat().map(String) };
  if (last("graph.started", "graph.advanced")) return { result: "moved", messages: warnings };
  return { result: "waiting", messages: waitingFor ? [waitingFor] : [] };
}
