import { join } from "node:path";
import { GOAL } from "../scenarios/forge/stage.js";
import { until, write } from "../support/scratch.js";
import { namesOf } from "./deployment.js";

/** People put this in remarks that the agent has yet to hear when the fixture is taken. */
export const REMARK = "Mind the kettle.";
const ANSWERS = {
  selection: "the-loop execute",
  goal: GOAL,
  approval: "approved",
  review: "done",
  question: "The first one.",
};
const PATIENCE_MS = 280_000;

/** Does what a willing person would for one item, until it ends. */
async function finish({ loop, repo, box, say }, { ref, checkout }) {
  const { client } = loop;
  const workItem = { workItem: ref };
  const { file, thread } = namesOf(ref);
  const isOurMove = (item) => item.settled && (item.asks || item.status !== "waiting" || checkout);

  function act({ status, asks, loop: name }) {
    if (status === "unarmed") return say(ref, "the-loop do");
    if (["paused", "stopped", "escalated"].includes(status)) return say(ref, "the-loop resume");
    // A relayed item has no last gate.
    if (name === null) return repo.alice.close(thread);
    if (asks) return say(ref, ANSWERS[asks.kind]);
    write(join(box.root, checkout), { [file]: "hello\n" });
    return client.complete(workItem);
  }

  for (let moves = 0; moves < 10; moves++) {
    const item = await loop.reaches(ref, isOurMove, PATIENCE_MS);
    if (["complete", "closed"].includes(item.status)) return;
    const after = (await client.events(workItem)).at(-1).id;
    await act(item);
    await until(async () => (await client.events({ ...workItem, after })).length > 0);
  }
  throw new Error(`${ref} does not end`);
}

/** What happened to an item after the event with id `after`, in the terms that must not change with an upgrade. */
async function outcomeOf({ loop: { client }, repo, notified }, { ref }, after) {
  const events = await client.events({ workItem: ref, after });
  const moves = events.filter(({ type }) => /^(graph\.(started|advanced|escalated|closed)|step\.failed)$/.test(type));
  const { status, branch, pullRequest } = await client.show({ workItem: ref });
  const { changes } = await client.artifacts({ workItem: ref });
  const { entries } = await client.transcript({ workItem: ref });
  const comments = ref.startsWith("local:") ? [] : await repo.comments(namesOf(ref).thread);
  const keys = comments.flatMap(({ body }) => /the-loop:key:\w+/.exec(body) ?? []);
  return {
    status,
    branch,
    hasPullRequest: pullRequest !== null,
    path: moves.map(({ type, node }) => (/started|advanced/.test(type) ? node : type)).join(" > "),
    changed: changes.flatMap(({ path }) => (path.startsWith("src/") ? path : [])).join(" "),
    agentHeardRemark: entries.some(({ kind, text }) => kind === "prompt" && text.includes(REMARK)),
    wasNotified: notified.some((notification) => notification.ref === ref),
    doubledComments: keys.length - new Set(keys).size,
  };
}

/** Starts the daemon on an unpacked fixture and takes every item to its end. Gives their outcomes, by name. */
export async function finishAll(site, { items, lastEventId }) {
  const all = Object.entries(items) as [string, { ref: string; checkout?: string }][];
  for (const [, { ref }] of all) site.worksWell(ref);
  site.instruct();
  await site.loop.start();
  // This comment and the ones before it are read in one poll, so nobody answers a gate that was answered already.
  const probe = await site.repo.alice.openIssue();
  await site.repo.alice.comment(probe, "the-loop pause");
  await until(async () => (await site.repo.comments(probe)).length > 1);

  // An outer loop waits for its inner ones.
  const queue = all.map(([, item]) => item).sort((a, b) => +b.ref.includes("/pr-") - +a.ref.includes("/pr-"));
  const person = async () => {
    for (let item = queue.shift(); item; item = queue.shift()) await finish(site, item);
  };
  await Promise.all(Array.from({ length: 6 }, person));

  const outcomes = {};
  for (const [name, item] of all) outcomes[name] = await outcomeOf(site, item, lastEventId);
  return outcomes;
}
