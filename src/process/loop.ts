export interface HookParams {
  /** The file to read, in the item's spec folder. The node's `produces` when left out. */
  file?: string;
  /** Read in its place when the file's author was skipped. */
  orFile?: string;
  locked?: boolean;
  /** Sections that must have content. */
  sections?: string[];
  /** Sections that this visit must add to. */
  adds?: string[];
  /** Headings that must exist, though they may be empty. */
  headings?: string[];
  ticked?: boolean;
  /** Files under review, or those that `enforces-boundaries-from` reads. */
  files?: string[];
  /** Show the files in full on the thread. */
  inFull?: boolean;
  /** The checklist has a box that moves the review of the spec to a draft pull request. */
  offersPullRequest?: boolean;
  event?: string;
}

export interface HookCall {
  hook: string;
  with: HookParams;
}

export type GateKind = "selection" | "goal" | "approval" | "review";

/** Reviewers who judge the same commit side by side. */
export interface Panel {
  reviewers: { name: string; brief: string; agent?: string }[];
  /** After this many reviews in a row with a blocker, the item escalates. */
  rounds: number;
}

export interface LoopNode {
  id: string;
  actor: "agent" | "human" | "code";
  phase?: string;
  description?: string;
  required: boolean;
  skippable: boolean;
  optIn: boolean;
  optional: boolean;
  terminal: boolean;
  /** The files that it may write. With several, it writes exactly one. */
  produces: string[];
  /** The slash command that has the same brief. */
  command?: string;
  /** What the agent is asked to do. */
  brief?: string;
  /** What the file that it produces starts from. */
  template?: string;
  stage?: string;
  /** The agent that takes its turns, whatever the item's own is. */
  agent?: string;
  session?: "inherit" | "fresh";
  /** It judges work that it has no memory of: it hears nothing meant for the author, and the critic agent runs it. */
  isReviewer?: boolean;
  /** Its agent is asked for findings, and a blocker among them sends the work back. */
  verdict?: boolean;
  panel?: Panel;
  /** The command that the daemon runs at this node. */
  run?: string;
  /** Globs. The node runs only if the change touches one of them. */
  when?: string[];
  gate?: GateKind;
  /** Only these people's approvals count. */
  by?: string[] | "codeowners";
  /** How many different people must approve. */
  approvals?: number;
  entry: HookCall[];
  exit: HookCall[];
}

export interface Edge {
  from: string;
  to: string;
  on: string;
}

/** What arms an item in a loop. */
export interface Triggers {
  keyword?: string;
  label?: string;
  assigned?: boolean;
  schedule?: { cron: string; title: string; body?: string };
  opened?: boolean;
  /** The only repositories in which it can be armed. */
  repos?: string[];
}

/** All that sets a loop apart, besides its graph. */
export interface LoopTraits {
  name: string;
  description: string;
  /** A shorter name. */
  alias?: string;
  /** The name of the command that arms it, in the config and the journal. */
  command: string;
  on: Triggers;
  /** It is walked when no loop is named. */
  isDefault: boolean;
  /** Where it can be armed. An `inner` loop is armed on a pull request that closes another item's ticket. */
  armedOn: ("ticket" | "pull-request" | "inner")[];
  workspace: "branch" | "read-only";
  /** Where the spec folder and the state file are kept. */
  record: "branch" | "aside";
  /** It gives a repository with no config a default one. Otherwise its record is kept aside there. */
  adopts: boolean;
  /** It starts an execution log. Otherwise it adds only to one that exists. */
  logs: boolean;
  closesTicket: boolean;
  /** Its keyword, on an item that is already in it, is an ordinary reply. */
  keywordIsReply: boolean;
  /** A line for the context block. */
  context?: string;
  /** What a read-only loop's result block may do. */
  may: { labels: string[] };
}

export interface Loop extends LoopTraits {
  start: string;
  nodes: LoopNode[];
  edges: Edge[];
  skipSets: Record<string, string[]>;
}

/** The terminal nodes, whose ids are the same in every loop. */
export const END = { complete: "complete", escalated: "escalated", cleanup: "cleanup" } as const;

/** The outcomes that send work back. */
const BACK = ["changes-requested", "more-work", "failed"];

export const leadsBack = ({ on }: Pick<Edge, "on">): boolean => BACK.includes(on);

export const findNode = (loop: Loop, id: string | null): LoopNode | undefined =>
  loop.nodes.find((node) => node.id === id);

export function nodeOf(loop: Loop, id: string | null): LoopNode {
  const node = findNode(loop, id);
  if (!node) throw new Error(`${loop.name} has no node ${id}`);
  return node;
}

export const edgeTo = (loop: Loop, from: string, on: string): string | undefined =>
  loop.edges.find((edge) => edge.from === from && edge.on === on)?.to;

/** The nodes that an item walks, in order: all but `escalated` and `cleanup`. */
export const path = (loop: Loop): LoopNode[] => loop.nodes.filter((node) => !node.terminal || node.id === END.complete);

export const position = (loop: Loop, id: string | null): number => loop.nodes.findIndex((node) => node.id === id);

export const hookOf = (node: LoopNode, hook: string): HookCall | undefined =>
  [...node.entry, ...node.exit].find((call) => call.hook === hook);

/** The gate whose answer completes the item. A read-only loop has none. */
export const lastGate = (loop: Loop): LoopNode | undefined =>
  loop.nodes.find(({ id, gate }) => gate && loop.edges.some(({ from, to }) => from === id && to === END.complete));

/** The edge that sends work back from a node. */
export const backEdge = (loop: Loop, from: string): Edge | undefined =>
  loop.edges.find((edge) => edge.from === from && leadsBack(edge));

/** The node whose work a review judges, and to which its blockers go: its own way back, or else the next gate's. */
export function reviewedNode(loop: Loop, id: string): LoopNode | undefined {
  const onward = loop.nodes.slice(position(loop, id)).filter((node) => node.id === id || node.gate);
  return findNode(loop, onward.map((node) => backEdge(loop, node.id)?.to).find(Boolean) ?? null);
}

export const writersOf = (loop: Loop, file: string): LoopNode[] =>
  loop.nodes.filter((node) => node.produces.includes(file));

export const hasSpecFolder = (loop: Loop): boolean => loop.logs || loop.nodes.some((node) => node.produces.length > 0);

export const hasReviewer = (loop: Loop): boolean => loop.nodes.some((node) => node.isReviewer);

/** Whether a node that was left with this outcome let the work go on. `skip` is an exit chain with nothing to judge. */
export const isPassed = (loop: Loop, node: LoopNode, outcome: string): boolean =>
  loop.edges.some(
    (edge) => edge.from === node.id && edge.on === (outcome === "skip" ? "pass" : outcome) && !leadsBack(edge),
  ) && outcome !== "skipped";
