import { expect } from "vitest";
import { keyIn } from "../../../src/engine/effects/comments.js";
import { findNode, hookOf } from "../../../src/process/loop.js";
import { newItem } from "../../../src/process/state/item.js";
import { step } from "../../../src/process/step.js";

const FORWARD = {
  selected: "selection",
  defined: "goal",
  approved: "approval",
  "approved-with-comments": "approval",
  done: "review",
};
const unique = (list) => [...new Set(list)];

export async function expectAtRest({ store, alive, errors, layout }, number) {
  const { state, item, busy } = await store.item(layout.ref(number));
  expect(errors, "nothing failed unexpectedly").toEqual([]);
  expect({ busy, awaiting: state.effects.awaiting, agents: [...alive] }, "it is at rest").toEqual({
    busy: false,
    awaiting: null,
    agents: [],
  });
  expect(
    ["complete", "closed"].includes(item.status) || item.asks?.summary || item.activity,
    `${item.status} says why`,
  ).toBeTruthy();
  expect(["working", "pending", "unarmed"]).not.toContain(item.status);
  return item;
}

export function expectNothingDoubled({ forge, layout }) {
  const ours = forge.comments.filter(({ author, gone }) => author === "bot" && !gone);
  const keys = ours.map(({ body }) => keyIn(body));
  const statuses = ours.filter(({ body }) => body.includes("the-loop:status")).map(({ thread }) => thread);
  expect(keys, "no comment is doubled").toEqual(unique(keys));
  expect(statuses, "one status comment an item").toEqual(unique(statuses));
  for (const { thread, body } of ours) {
    const pull = forge.pulls.find((each) => layout.threadOf(each) === thread);
    expect(pull ?? forge.tickets[thread], `${body} is on a thread that exists`).toBeDefined();
  }
  for (const { labels } of Object.values(forge.tickets)) expect(labels.length, "one phase label").toBeLessThan(2);
}

/** Replays the item's inputs, and holds each move of the pointer against what really happened in the world. */
export async function expectSoundHistory(world, number) {
  const { store, git, layout } = world;
  const ref = layout.ref(number);
  const history = await store.history(ref);
  const heard = history.filter(({ type }) => type === "comment").map(({ comment }) => comment.id);
  expect(heard, "no comment is heard twice").toEqual(unique(heard));
  const said = world.said.filter((comment) => comment.number === number).map(({ id }) => id);
  // A command such as `resume` is for the answer to `the-loop ask` alone, if it can act on nothing else.
  const heardByAsk = (await store.history(`${ref}/ask`)).flatMap(({ comment }) => comment?.id ?? []);
  expect([...heard, ...heardByAsk], "no comment is lost").toEqual(expect.arrayContaining(said));

  for (const { comment } of history.filter(({ type }) => type === "comment")) {
    const { writtenAt } = world.said.find(({ id }) => id === comment.id) ?? {};
    const error = writtenAt ? Date.parse(comment.at) - layout.trackerAheadMs - writtenAt : 0;
    expect(Math.abs(error), "each comment is dated by the tracker's clock").toBeLessThan(1000);
  }
  const others = world.said.filter((comment) => comment.number !== number).map(({ id }) => id);
  expect(
    heard.filter((id) => others.includes(id)),
    "no comment reaches another item",
  ).toEqual([]);
  const isMerged = history.some(({ type, pull }) => type === "pull" && pull.state === "merged");
  const closes = (await store.state(ref)).arming?.loop?.closesTicket !== false;
  if (layout.isSplit && isMerged && closes && world.story.every((move) => !/^(arm|closeOrReopen)/.test(move)))
    expect(world.forge.tickets[number].open, "a merge finishes the ticket").toBe(false);

  let state = newItem(ref);
  for (const input of history) {
    const next = step(world.rulesAt.get(JSON.stringify([ref, input])), state, input);
    for (const { type, from, outcome } of next.events) {
      const node = type === "graph.advanced" && state.life === "live" && findNode(state.arming.loop, from);
      if (!node || input.type === "force") continue;
      if (FORWARD[outcome]) {
        const posted = state.gate.request?.posted;
        // Between two services, a reply within a second of the request may count as after it.
        const askedAt =
          posted?.id && new Date(Date.parse(posted.at) - layout.trackerAheadMs - (layout.isSplit ? 999 : 0));
        const since = askedAt ? askedAt.toISOString() : (posted?.at ?? state.stateFile.nodes[from].enteredAt);
        const counts = ({ kinds, at }) =>
          input.type === "pull" ? kinds.includes("merge") : kinds.includes(FORWARD[outcome]) && at >= since;
        expect(
          world.verdicts.some((verdict) => verdict.number === number && counts(verdict)),
          `${from} had its verdict`,
        ).toBe(true);
      }
      if (hookOf(node, "verify-tests"))
        expect(git.files(next.state.position.leftAt[from]).bug, `${from} passed its tests`).toBeUndefined();
    }
    // The store keeps JSON, so the replay does too.
    state = JSON.parse(JSON.stringify(next.state));
  }
  expect(state, "the journal replays to the stored state").toEqual(await store.state(ref));
}
