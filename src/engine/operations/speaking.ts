import { randomUUID } from "node:crypto";
import { LoopError } from "../../errors.js";
import { loopNamed } from "../../process/catalog.js";
import type { Order } from "../../process/inputs.js";
import { formatRef, refOf, threadOf, workItemId } from "../../process/ref.js";
import { notices } from "../../process/words/notices.js";
import { readCommand } from "../../reading/commands.js";
import { pullsOf } from "../../source-kinds.js";
import { arms, armsInner } from "../intake/comments.js";
import { innerLoopOf } from "../intake/pull-owners.js";
import { withReadOnlyItems } from "../intake/read-only-items.js";
import type { Operations } from "../ports/operations.js";
import { changesOf, checkedRef, OPERATOR, type OperationDeps, stateOf, submit } from "./deps.js";
import { sourceOf } from "./idempotency.js";
import { ensure, given, isWatched, listenTo, refusalIn, ticketOf } from "./preparing.js";
import { words } from "./words.js";

const idOf = (source: string | null) => `operator-${source ?? randomUUID()}`;

/** The operations by which a person files a ticket or speaks on one. Each is one input, so each is in the journal. */
export function speaks(deps: OperationDeps): Pick<Operations, "create" | "comment" | "answer"> {
  const { engine, caller } = deps;
  const { store, rules } = engine.ports;
  const login = caller.account?.login;

  /** Never before the request that is open, as it would seem to be once the clock was set back. */
  async function timeOfComment(workItem: string): Promise<string> {
    const asked = (await store.state(workItem))?.gate?.request?.since;
    return new Date(Math.max(Date.now(), asked ? Date.parse(asked) : 0)).toISOString();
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
      await ensure(deps, ref);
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
      if (arming && !isWatched(deps, workItem)) throw new LoopError("misuse", words.notWatched(ref.repo));
      if (arming) await listenTo(deps, workItem);
      const ticket = arming || !(await store.state(workItem))?.ticket ? await ticketOf(deps, workItem) : undefined;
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
  };
}
