import { loadLoop, shippedLoops } from "../../src/config/loops/shipped.js";
import { checkWalk } from "../../src/process/check.js";
import { LANES } from "../../src/process/effects.js";
import { refOf } from "../../src/process/ref.js";
import { newItem } from "../../src/process/state/item.js";
import { currentNodeOf, progressOf, statusOf } from "../../src/process/status.js";
import { step } from "../../src/process/step.js";
import { contextBlock } from "../../src/process/words/context.js";
import { outline } from "../../src/reading/artifact.js";
import { DEFAULT_KEYWORDS } from "./keywords.js";
import { DIR, GOAL } from "./walk-work.js";
import { PULL, world } from "./walk-world.js";

export const LOCAL = "local:shop#1";
export const INNER = `github:acme/shop#1/pr-${PULL}`;

const phases = loadLoop("work-item").nodes.flatMap(({ phase }) => phase ?? []);
const defaults = {
  workflow: { specDir: "docs/specs", phaseLabelPrefix: "loop:", phases },
  commands: { setup: null, test: "npm test" },
  checks: {},
  instructions: [],
};

/**
 * One item, walked through the pure `step`. After each thing that happens, effects are answered until none is left.
 * alice and bob are authorized, and the agent does good work unless it is told otherwise:
 *
 *     const item = story().agent("work", { write: { "app.js": "BUG" } }).say("the-loop do");
 *     expect(item.stands).toBe("waiting at review");
 */
export function story({ ref = "github:acme/shop#1", config = {}, files = {}, ...settings } = {}) {
  const rules = {
    ...{ loops: shippedLoops(), graphEnabled: true, authorizedUsers: ["alice", "@Bob"], destinations: ["slack"] },
    ...settings,
    keywords: { ...DEFAULT_KEYWORDS, ...settings.keywords },
    agents: { default: "coder", critic: null, stages: {}, ...settings.agents },
  };
  const { pull: inner } = refOf(ref);
  const dir = inner ? `${DIR}/pr-loops/pr-${inner}` : DIR;
  let state = newItem(ref);
  let seconds = 0;
  const now = () => new Date(Date.UTC(2030, 0, 1, 0, 0, ++seconds)).toISOString();
  const { git, base, seen, pull, answer } = world({
    ...{ rules, dir, now, state: () => state },
    config: { ...defaults, ...config },
    files: { "README.md": "# Shop\n", ...files },
  });
  const events = [];
  const messages = [];
  const held = new Set();
  let outbox = [];

  function take(happening) {
    const next = step(rules, state, { ...happening, at: now() });
    const failure = next.events.find(({ type }) => type === "step.failed");
    if (failure) throw new Error(`step failed on ${failure.input}: ${failure.error}`);
    state = next.state;
    events.push(...next.events);
    messages.push(...next.messages);
    outbox = [...outbox, ...next.effects].filter(({ key }) => !next.cancelled.includes(key));
  }

  /** A held effect holds up its lane, as a slow one does. */
  function settle() {
    for (let count = 0; count < 2000; count++) {
      const heads = outbox.filter(
        (job) => job === outbox.find(({ effect }) => LANES[effect.type] === LANES[job.effect.type]),
      );
      const job = heads.find(({ effect }) => !held.has(effect.type));
      if (!job) return item;
      outbox.splice(outbox.indexOf(job), 1);
      for (const result of [answer(job.effect) ?? []].flat()) take({ type: "result", key: job.key, result });
    }
    throw new Error("The walk does not come to rest");
  }

  const item = {
    rules,
    base,
    seen,
    messages,
    ticket: {
      title: "Add a greeting",
      body: "Say hello.",
      author: "carol",
      url: null,
      open: true,
      isPull: Boolean(inner),
    },

    get state() {
      return state;
    },
    get stands() {
      return [statusOf(state), currentNodeOf(state)].filter(Boolean).join(" at ");
    },
    /** The files at the item's latest commit, and on the branch that people see. */
    get files() {
      return git.files(state.branch.tip.commit);
    },
    get pushedFiles() {
      return git.files(seen.remote);
    },
    get posts() {
      return seen.comments.map(({ body }) => body);
    },
    get lastPost() {
      return item.posts.at(-1);
    },
    get turns() {
      return seen.turns.map(({ node }) => node);
    },
    get context() {
      return contextBlock(rules, state);
    },
    postsWith: (text) => item.posts.filter((body) => body.includes(text)),
    prompts: (node?) => seen.turns.filter((turn) => !node || turn.node === node).map(({ prompt }) => prompt),
    events: (type) => events.filter((event) => event.type === type),
    findings: () => item.events("graph.blocked").map((event) => event.messages.join("\n")),
    progress: (id) => progressOf(state.arming.loop, state).find(({ node }) => node === id).state,
    check(id, recompute = false) {
      const text = (name) => item.files[`${dir}/${name}`];
      const folder = {
        ...{ loop: state.arming.loop, stateFile: state.stateFile, dir, unfinishedInnerLoops: [] },
        exists: (name) => text(name) !== undefined,
        outline: (name) => (text(name) === undefined ? null : outline(text(name))),
      };
      return checkWalk(folder, recompute).nodes.find(({ node }) => node === id);
    },

    happens(happening) {
      take(happening);
      return settle();
    },
    now,
    say(body, { author = "alice", ...more } = {} as Record<string, unknown>) {
      const comment = {
        id: String(++seen.lastId),
        thread: inner ?? 1,
        author,
        body,
        at: now(),
        editedAt: null,
        ...more,
      };
      return item.happens({ type: "comment", comment, ticket: { ...item.ticket } });
    },
    review(verdict, more = {}) {
      const review = { id: String(++seen.lastId), thread: PULL, author: "alice", commit: seen.remote, at: now() };
      return item.happens({ type: "review", review: { ...review, state: verdict, body: "", inline: [], ...more } });
    },
    pullIs: (change) => item.happens({ type: "pull", pull: pull(change) }),
    skip: (...tokens) => item.happens({ type: "skip", tokens, by: "olga", reason: "a small fix" }),
    force: (to) => item.happens({ type: "force", to, by: "olga", reason: "the build is down" }),
    /** Someone else commits to the branch. Nothing tells the item. */
    someonePushes(changes) {
      seen.remote = git.commit(seen.remote, changes);
      return item;
    },
    editChecklist(edit) {
      const comment = seen.comments.findLast(({ body }) => body.includes("<!-- the-loop:phase-selection -->"));
      Object.assign(comment, { body: edit(comment.body), editedAt: now() });
      return item;
    },
    /** Each turn is `{write, also, say, refused, fault, usd, findings}`: `write` replaces the good work, and `also` adds to it. */
    agent(node, ...turns) {
      seen.script[node] = turns;
      return item;
    },
    hold(type) {
      held.add(type);
      return item;
    },
    letGo(type) {
      held.delete(type);
      return settle();
    },
    pending: (type) => outbox.find(({ effect }) => effect.type === type),
    /** Carries out the held effect, and goes on holding the next. */
    answer: (type) => item.result(type, answer(item.pending(type).effect)),
    /** Gives the held effect this result. Progress leaves it held. */
    result(type, result) {
      const job = item.pending(type);
      if (!["started", "queued", "delayed"].includes(result.type)) outbox.splice(outbox.indexOf(job), 1);
      return item.happens({ type: "result", key: job.key, result });
    },

    /** Arms the work item loop, and signs a selection that leaves out these nodes. */
    start: (...unticked) => item.say("the-loop start").execute(...unticked),
    contribute: (...unticked) => item.say(`the-loop contribute\n\n${GOAL}`).execute(...unticked),
    execute: (...unticked) => item.say(`${unticked.map((id) => `- [ ] ${id}\n`).join("")}\nthe-loop execute`),
    /** Approves each gate until the item stands at this node, or no gate is open. */
    approveUntil(node) {
      for (let gate = 0; gate < 9 && state.stateFile.currentNode !== node && state.gate; gate++) item.say("Approved");
      return item;
    },
  };
  return item;
}
