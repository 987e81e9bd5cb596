import type { Usage } from "../../process/facts.js";
import { END } from "../../process/loop.js";
import type { JournalEvent } from "../views.js";

/** One work item's way through one loop, as the journal tells it. An item that is armed again has another. */
export interface Walk {
  ref: string;
  loop: string;
  startedAt: string;
  outcome: "underWay" | "completed" | "merged" | "dropped";
  openedPull: boolean;
  seconds: { agent: number; people: number };
  /** The cost of each turn; null where the agent reported none. */
  turns: (number | null)[];
  /** By node, in the order in which the walk came to them. */
  nodes: Map<string, { visits: number; sentBack: number }>;
}

interface Reading extends Walk {
  /** Whom it has been with since `at`. */
  with: "agent" | "people" | null;
  at: string;
  /** A person has paused or stopped it, which is no wait for an answer. */
  held: boolean;
}

/** The pointer also moves back when it is forced, or to check later code again. */
const GOES_ON = ["", "pass", "skip", "forced", "approved", "approved-with-comments"];

function nodeOf({ nodes }: Reading, id: unknown) {
  const node = nodes.get(String(id)) ?? { visits: 0, sentBack: 0 };
  nodes.set(String(id), node);
  return node;
}

function endTurn(walk: Reading, { usage }: JournalEvent) {
  walk.with = null;
  walk.turns.push((usage as Usage | null)?.usd ?? null);
}

function drop(walk: Reading) {
  if (walk.outcome === "underWay" || (walk.outcome === "completed" && walk.openedPull)) walk.outcome = "dropped";
}

const EVENTS: Record<string, (walk: Reading, event: JournalEvent) => unknown> = {
  "graph.started": (walk, { node }) => nodeOf(walk, node).visits++,
  "graph.node_skipped": (walk, { node }) => nodeOf(walk, node),
  "graph.blocked": (walk, { node }) => nodeOf(walk, node).sentBack++,
  "graph.advanced"(walk, { from, to, outcome }) {
    nodeOf(walk, to).visits++;
    const order = [...walk.nodes.keys()];
    if (order.indexOf(String(to)) <= order.indexOf(String(from)) && !GOES_ON.includes(String(outcome ?? "")))
      nodeOf(walk, from).sentBack++;
    walk.with = null;
    if (walk.outcome !== "merged") walk.outcome = to === END.complete ? "completed" : "underWay";
  },
  "graph.parked"(walk, { reason }) {
    if (reason === "stopped") drop(walk);
    if (reason === "paused" || reason === "stopped") walk.held = true;
    else walk.with = reason === "inner-loops" ? null : "people";
  },
  "control.command"(walk, { effect }) {
    if (effect !== "resumed") return;
    walk.held = false;
    if (walk.outcome === "dropped") walk.outcome = "underWay";
  },
  "turn.started": (walk) => Object.assign(walk, { with: "agent" }),
  "turn.ended": endTurn,
  "turn.failed": endTurn,
  "pull.opened": (walk) => Object.assign(walk, { openedPull: true }),
  "pull.merged": (walk) => Object.assign(walk, { outcome: "merged" }),
  "pull.closed": drop,
  "graph.closed": drop,
};

export const WALK_EVENTS = Object.keys(EVENTS);

function passTime(walk: Reading, at: string) {
  const counts = walk.outcome === "underWay" && !(walk.held && walk.with === "people");
  if (counts && walk.with) walk.seconds[walk.with] += Math.max(0, Date.parse(at) - Date.parse(walk.at)) / 1000;
  walk.at = at;
}

/** The walks that start among these events, which come oldest first. Those under way are counted up to `now`. */
export async function walksIn(events: AsyncIterable<JournalEvent> | JournalEvent[], now: string): Promise<Walk[]> {
  const walks: Walk[] = [];
  const latest = new Map<string, Reading>();
  for await (const event of events) {
    const { type, ref, at } = event;
    let walk = latest.get(ref);
    if (walk) passTime(walk, at);
    if (type === "graph.started") {
      if (walk?.outcome === "underWay") walk.outcome = "dropped";
      walk = {
        ...{ ref, loop: String(event.loop), startedAt: at, outcome: "underWay", openedPull: false },
        ...{ seconds: { agent: 0, people: 0 }, turns: [], nodes: new Map(), with: null, at, held: false },
      };
      walks.push(walk);
      latest.set(ref, walk);
    }
    if (walk) EVENTS[type]?.(walk, event);
  }
  for (const walk of latest.values()) passTime(walk, now);
  return walks;
}
