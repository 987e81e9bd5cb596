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
import { changesOf, checkedRef, nameOf, OPERATOR, type OperationDeps, stateOf, submit } from "./deps.js";
import { sourceOf } from "./idempotency.js";

function given(text: string, what: string, ifEmpty: string | null): string {
  if (ifEmpty && !text.trim()) throw new LoopError("misuse", ifEmpty);
  if (isTooLong(text)) throw new LoopError("misuse", words.tooLong(what));
  return text;
}

const idOf = (source: string | null) => `operator-${source ?? randomUUID()}`;

/** Why an order was refused, if it was. Throws if the order was wrong, or was meant for how things stood before. */
function refusalIn(events: JournalEvent[]): JournalEvent | undefined {
  const refusal = events.find(({ type }) => type === "graph.refused");
  if (refusal?.result === "misuse") throw new LoopError("misuse", String(refusal.message));
  if (refusal?.result === "stale") throw new LoopError("refused", String(refusal.message));
  return refusal;
}

/** The operations by which a person acts. Each is one input, so each is in the journal. */
export function acts(
  deps: OperationDeps,
): Pick<Operations, "create" | "comment" | "answer" | "allow" | "skip" | "force" | "start" | "complete" | "advance"> {
  const { engine, intake, caller } = deps;
  const { store, rules } = engine.ports;

  const login = caller.account?.login;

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

  /** An answer is judged after a look at the branch, which may find that the request no longer holds. */
  async function untilJudged(workItem: string, id: string, after: number): Promise<void> {
    const changes = changesOf(deps, workItem);
    try {
      for (; !changes.ended; await changes.next()) {
        const found = await store.item(workItem);
        const events = await store.events({ ref: workItem, types: ["gate.answer_refused"], after, limit: 1000 });
        const refusal = events.find((event) => event.answer === id);
        if (refusal) throw new LoopError("refused", String(refusal.message));
        const { gate, effects } = found?.state ?? {};
        const isLooking = effects?.awaiting?.type === "sync" && !effects.awaiting.delay;
        if (!gate?.replies.some((reply) => reply.id === id)) return;
        if (gate.request && !isLooking) return;
        if (!gate.request) throw new LoopError("refused", notices.staleAnswer);
      }
    } finally {
      changes.stop();
    }
  }

  return {
    async create(request) {
      const { dir, title, body = "" } = request;
      const ticket = { dir, title: given(title, "title", words.emptyTitle).trim(), body: given(body, "ticket", null) };
      const ref = await deps.localRepositories.file(ticket, sourceOf(caller, "create", request));
      await ensure(ref);
      return { ref, workItem: workItemId(ref) };
    },

    async comment(request) {
      const { workItem: named, body, agent = null, commit, loop, remark } = request;
      const source = sourceOf(caller, "comment", request);
      const ref = checkedRef(named);
      given(body, "comment", words.emptyComment);
      const command = loop && loopNamed(rules.loops, loop).command;
      const reading = command || readCommand(remark ? "" : body, rules.keywords).reading;
      const arming = arms(rules, reading);
      const onThread = formatRef(ref.repo, pullsOf(named) === "elsewhere" ? ref.thread : threadOf(ref));
      const owner = arming && ref.readOnlyLoop ? onThread : named;
      const readers =
        arming || !ref.readOnlyLoop ? await withReadOnlyItems(engine.ports, reading, onThread, owner) : null;
      const [workItem = owner, ...others] = readers ?? [];
      if (arming && !isWatched(workItem)) throw new LoopError("misuse", words.notWatched(ref.repo));
      if (arming) await listenTo(workItem);
      const ticket = arming || !(await store.state(workItem))?.ticket ? await ticketOf(workItem) : undefined;
      const said = { id: idOf(source), author: login ?? OPERATOR, body, at: await timeOfComment(workItem) };
      const joins = armsInner(rules, reading) && ticket?.isPull && !ref.pull;
      const inner = joins && (await innerLoopOf(engine.ports, ref.repo, ref.number, ticket));
      const to = inner ? inner.ref : workItem;
      const comment = { ...said, thread: threadOf(inner ? refOf(to) : ref), editedAt: null };
      const shown = inner ? { ...ticket, ...inner.inRepo } : ticket;
      const operator = { agent, commit, command, remark, signedIn: login !== undefined };
      const happening = { type: "comment", comment, ticket: shown, operator } as const;
      await submit(deps, to, happening, {
        source,
        said: { ...said, own: false },
        ...(inner && { claims: { repo: ref.repo, pull: ref.number } }),
      });
      for (const other of others) await submit(deps, other, happening, { source: source && `${source} ${other}` });
      return { id: said.id, ref: to };
    },

    async answer(asked) {
      const { workItem, request, verdict, remarks = "" } = asked;
      given(remarks, "comment", null);
      await stateOf(deps, workItem);
      const source = sourceOf(caller, "answer", asked);
      const id = idOf(source);
      const order: Order = { type: "answer", id, request, verdict, remarks, login: login ?? null };
      const events = await submit(deps, workItem, order, { source });
      refusalIn(events);
      await untilJudged(workItem, id, events[0]?.id ?? 0);
      return { id };
    },

    async skip(request) {
      const { workItem, nodes, reason, actor, currentNode } = request;
      given(reason, "reason", words.emptyReason);
      if (nodes.length === 0) throw new LoopError("misuse", words.noNodes);
      await ensure(workItem);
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
      await ensure(workItem);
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
      const ticket = await ticketOf(workItem);
      await listenTo(workItem);
      const order: Order = { type: "start", by: OPERATOR, dir, loop, ticket };
      const moved = await move(workItem, order, sourceOf(caller, "start", request));
      if (!isWatched(workItem)) moved.messages.push(words.readByAdvance(checkedRef(workItem).repo));
      return moved;
    },

    async complete(request) {
      const { workItem, node = null } = request;
      await ensure(workItem);
      return move(workItem, { type: "claim", node }, sourceOf(caller, "complete", request));
    },

    async advance({ workItem }) {
      await ensure(workItem);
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
