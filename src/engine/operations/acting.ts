import { randomUUID } from "node:crypto";
import { LoopError } from "../../errors.js";
import { loopNamed } from "../../process/catalog.js";
import { codeRepoOf } from "../../process/code-repo.js";
import type { Ticket } from "../../process/facts.js";
import type { Order } from "../../process/inputs.js";
import { formatRef, refOf, threadOf, workItemId } from "../../process/ref.js";
import { notices } from "../../process/words/notices.js";
import { readCommand } from "../../reading/commands.js";
import { isTooLong } from "../../reading/own-words.js";
import { pullsOf } from "../../source-kinds.js";
import { arms, armsInner } from "../intake/comments.js";
import { innerLoopOf } from "../intake/pull-owners.js";
import { withReadOnlyItems } from "../intake/read-only-items.js";
import { ItemTracker } from "../item-tracker.js";
import type { Operations } from "../ports/operations.js";
import { detailView } from "../present.js";
import type { JournalEvent, Move, Skips } from "../views.js";
import { words } from "../words.js";
import { allowable } from "./allowing.js";
import { changesOf, checkedRef, OPERATOR, type OperationDeps, stateOf, submit } from "./deps.js";

function given(text: string, what: string, ifEmpty: string | null): string {
  if (ifEmpty && !text.trim()) throw new LoopError("misuse", ifEmpty);
  if (isTooLong(text)) throw new LoopError("misuse", words.tooLong(what));
  return text;
}

/** The operations by which the operator acts. Each is one input, so each is in the journal. */
export function acts(
  deps: OperationDeps,
): Pick<Operations, "create" | "comment" | "allow" | "skip" | "force" | "start" | "complete" | "advance"> {
  const { engine, intake } = deps;
  const { store, rules } = engine.ports;

  function isWatched(workItem: string): boolean {
    const { tracker, repo } = checkedRef(workItem);
    return tracker === "local" || deps.repos.includes(repo);
  }

  /** An inner loop's pull request is in the repository of the outer item. */
  async function ticketOf(workItem: string): Promise<Ticket> {
    const ref = checkedRef(workItem);
    const outer = ref.pull ? await store.state(formatRef(ref.repo, ref.number)) : null;
    return new ItemTracker(engine.ports, ref.repo, outer ? codeRepoOf(outer) : ref.repo).ticket(threadOf(ref));
  }

  /** A repository's first poll starts from now, so it has to come before the request that people will answer. */
  async function listenTo(workItem: string): Promise<void> {
    const { repo } = checkedRef(workItem);
    if (!(await store.cursor(repo))) await intake.read(repo);
  }

  /** Never before the request that is open, as it would seem to be once the clock was set back. */
  async function timeOfComment(workItem: string): Promise<string> {
    const asked = (await store.state(workItem))?.gate?.request?.since;
    return new Date(Math.max(Date.now(), asked ? Date.parse(asked) : 0)).toISOString();
  }

  /** An item on a forge exists as soon as its ticket does. */
  async function ensure(workItem: string): Promise<void> {
    if (!(await store.state(workItem))?.ticket)
      await submit(deps, workItem, { type: "filed", ticket: await ticketOf(workItem) });
  }

  /** Gives an order, and waits until the item has done all that follows from it, or has begun an agent's turn. */
  async function move(workItem: string, order: Order, since?: number): Promise<Move> {
    const after = since ?? (await store.lastEventId());
    const changes = changesOf(deps, workItem);
    try {
      const refusal = (await submit(deps, workItem, order)).find(({ type }) => type === "graph.refused");
      if (refusal?.result === "misuse") throw new LoopError("misuse", String(refusal.message));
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
    async create({ dir, title, body = "" }) {
      const ref = await deps.localRepositories.file(
        dir,
        given(title, "title", words.emptyTitle).trim(),
        given(body, "ticket", null),
      );
      await ensure(ref);
      return { ref, workItem: workItemId(ref) };
    },

    async comment({ workItem: named, body, agent = null, commit, loop }) {
      const ref = checkedRef(named);
      given(body, "comment", words.emptyComment);
      const command = loop && loopNamed(rules.loops, loop).command;
      const reading = command || readCommand(body, rules.keywords).reading;
      const arming = arms(rules, reading);
      const onThread = formatRef(ref.repo, pullsOf(named) === "elsewhere" ? ref.thread : threadOf(ref));
      const owner = arming && ref.readOnlyLoop ? onThread : named;
      const readers =
        arming || !ref.readOnlyLoop ? await withReadOnlyItems(engine.ports, reading, onThread, owner) : null;
      const [workItem = owner, ...others] = readers ?? [];
      if (arming && !isWatched(workItem)) throw new LoopError("misuse", words.notWatched(ref.repo));
      if (arming) await listenTo(workItem);
      const ticket = arming || !(await store.state(workItem))?.ticket ? await ticketOf(workItem) : undefined;
      const said = { id: `operator-${randomUUID()}`, author: OPERATOR, body, at: await timeOfComment(workItem) };
      const joins = armsInner(rules, reading) && ticket?.isPull && !ref.pull;
      const inner = joins && (await innerLoopOf(engine.ports, ref.repo, ref.number, ticket));
      const to = inner ? inner.ref : workItem;
      const comment = { ...said, thread: threadOf(inner ? refOf(to) : ref), editedAt: null };
      const shown = inner ? { ...ticket, ...inner.inRepo } : ticket;
      const happening = { type: "comment", comment, ticket: shown, operator: { agent, commit, command } } as const;
      await submit(deps, to, happening, {
        said: { ...said, own: false },
        ...(inner && { claims: { repo: ref.repo, pull: ref.number } }),
      });
      for (const other of others) await submit(deps, other, happening);
      return { id: said.id, ref: to };
    },

    async skip({ workItem, nodes, reason, actor }) {
      given(reason, "reason", words.emptyReason);
      if (nodes.length === 0) throw new LoopError("misuse", words.noNodes);
      await ensure(workItem);
      const events = await submit(deps, workItem, { type: "skip", tokens: nodes, by: actor || OPERATOR, reason });
      const of = (type: string) => events.find((event) => event.type === type);
      return {
        declared: of("graph.skips_declared")?.nodes ?? [],
        rejected: of("graph.skips_rejected")?.rejected ?? [],
      } as Skips;
    },

    async allow({ workItem, paths, reason, actor }) {
      given(reason, "reason", words.emptyReason);
      if (paths.length === 0) throw new LoopError("misuse", words.noPaths);
      const files = [...new Set(paths.map((path) => allowable(path, engine.ports.protectedPaths)))];
      await ensure(workItem);
      await submit(deps, workItem, { type: "allow", paths: files, by: actor || OPERATOR, reason });
      return { allowed: (await stateOf(deps, workItem)).branch.allowed.map(({ path }) => path) };
    },

    async force({ workItem, toNode, reason, actor }) {
      given(reason, "reason", words.emptyReason);
      await stateOf(deps, workItem);
      return move(workItem, { type: "force", to: toNode, by: actor || OPERATOR, reason });
    },

    async start({ workItem, dir, loop }) {
      const ticket = await ticketOf(workItem);
      await listenTo(workItem);
      const moved = await move(workItem, { type: "start", by: OPERATOR, dir, loop, ticket });
      if (!isWatched(workItem)) moved.messages.push(words.readByAdvance(checkedRef(workItem).repo));
      return moved;
    },

    async complete({ workItem, node = null }) {
      await ensure(workItem);
      return move(workItem, { type: "claim", node });
    },

    async advance({ workItem }) {
      await ensure(workItem);
      const since = await store.lastEventId();
      const { gate } = await stateOf(deps, workItem);
      // An unreachable tracker leaves the gate waiting.
      if (gate) await intake.read(checkedRef(workItem).repo, { pulls: [], checks: true }).catch(() => {});
      return move(workItem, { type: "advance" }, since);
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
