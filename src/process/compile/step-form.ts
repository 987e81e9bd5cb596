import { type Edge, END, type HookCall, type Loop, type LoopNode } from "../loop.js";
import { compileNode, type NodeSource } from "./explicit-form.js";
import type { LoopFiles } from "./problem.js";
import { type TraitsSource, traitsOf } from "./traits.js";

/** Version 2 of a loop file: a list of steps, from which the nodes, their hooks and the edges follow. */

type Reviewer = Pick<Step, "agent" | "brief" | "use">;

export interface Step {
  id: string;
  agent?: string;
  brief?: string;
  run?: string;
  reviewers?: Record<string, string | Reviewer>;
  ask?: string;
  skippable?: boolean;
  when?: { changed: string[] };
  produces?: string;
  sections?: string[];
  tests?: boolean;
  use?: string;
  fresh?: boolean;
  back?: string;
  rounds?: number;
  show?: string[];
  by?: LoopNode["by"];
  approvals?: number;
}

export interface StepSource extends TraitsSource {
  version: 2;
  steps: Step[];
}

export const SELECTION = "phase-selection";

interface StepKind {
  /** Each of these keys makes a step of this kind. */
  keys: (keyof Step)[];
  /** What it takes besides `id`, `skippable` and `when`. */
  takes: (keyof Step)[];
  /** The outcomes that go on. */
  on: string[];
  /** The outcome that follows `back`. */
  back?: string;
  node(step: Step, around: { earlier: Step[]; isLast: boolean; files: LoopFiles }): Omit<NodeSource, "id">;
}

const call = (hook: string, params: HookCall["with"] = {}): HookCall => ({ hook, with: params });

export const briefOf = ({ agent, brief }: Reviewer, files: LoopFiles): string =>
  (brief ? files.beside(brief) : agent)?.trim() ?? "";

export const reviewersOf = ({ reviewers = {} }: Step): [name: string, Reviewer][] =>
  Object.entries(reviewers).map(([name, given]) => [name, typeof given === "string" ? { agent: given } : given]);

const agentStep: StepKind = {
  keys: ["agent", "brief"],
  takes: ["produces", "sections", "tests", "use", "fresh"],
  on: ["pass"],
  node: ({ agent, brief, produces, sections, tests, use, fresh }, { files }) => {
    const text = briefOf({ agent, brief }, files);
    return {
      actor: "agent",
      description: /^[#\s]*(.{0,120})/.exec(text)?.[1],
      phase: produces && !tests ? "design" : "implementation",
      brief: text,
      produces,
      agent: use,
      session: fresh ? "fresh" : undefined,
      entry: ["set-phase-label", "deliver-assignment"],
      exit: [...(produces ? [call("validate-artifacts", { sections })] : []), ...(tests ? [call("verify-tests")] : [])],
    };
  },
};

const runStep: StepKind = {
  keys: ["run"],
  takes: ["back"],
  on: ["pass"],
  back: "failed",
  node: ({ run }) => ({ actor: "code", description: `Run \`${run}\`.`, run }),
};

const reviewersStep: StepKind = {
  keys: ["reviewers"],
  takes: ["back", "rounds"],
  on: ["pass"],
  back: "failed",
  node: (step, { files }) => {
    const reviewers = reviewersOf(step).map(([name, it]) => ({ name, brief: briefOf(it, files), agent: it.use }));
    return {
      actor: "code",
      description: `Reviews: ${reviewers.map(({ name }) => name).join(", ")}.`,
      phase: "verification",
      isReviewer: true,
      panel: { reviewers, rounds: step.rounds ?? 3 },
      entry: ["set-phase-label"],
    };
  },
};

const askStep: StepKind = {
  keys: ["ask"],
  takes: ["back", "show", "by", "approvals"],
  on: ["approved", "approved-with-comments"],
  back: "changes-requested",
  node: ({ ask, show, by, approvals }, { earlier, isLast }) => {
    const sinceLastGate = earlier.slice(earlier.findLastIndex((step) => step.ask && !step.when && !step.skippable) + 1);
    const files = show ?? [...new Set(sinceLastGate.flatMap(({ produces }) => produces ?? []))];
    const event = isLast ? "pr-review-pending" : "phase-approval-pending";
    return {
      actor: "human",
      description: ask,
      phase: isLast ? "needs-review" : undefined,
      required: isLast,
      by,
      approvals,
      entry: ["set-phase-label", call("request-review", { files }), call("notify", { event })],
      exit: ["classify-feedback"],
    };
  },
};

export const STEP_KINDS = [agentStep, runStep, reviewersStep, askStep];

export const kindsOf = (step: Step): StepKind[] =>
  STEP_KINDS.filter(({ keys }) => keys.some((key) => step[key] !== undefined));

export const isAgentStep = (step: Step): boolean => kindsOf(step).includes(agentStep);

/** The agent's step that a failure or a change request leads to. */
export const backOf = (step: Step, earlier: Step[]): Step | undefined =>
  earlier.filter(isAgentStep).findLast(({ id }) => step.back === undefined || id === step.back);

const selectionGate: NodeSource = {
  id: SELECTION,
  actor: "human",
  description: "A person chooses which phases run.",
  phase: SELECTION,
  required: true,
  entry: ["set-phase-label", "post-phase-selection"],
  exit: ["classify-phase-selection"],
};

const ends: NodeSource[] = [
  { id: END.complete, actor: "agent", terminal: true, phase: "complete", entry: ["set-phase-label"] },
  { id: END.escalated, actor: "human", terminal: true, entry: [call("notify", { event: "conflict-escalated" })] },
  { id: END.cleanup, actor: "code", terminal: true, phase: "cleanup", entry: ["set-phase-label"] },
];

export function compileSteps(source: StepSource, files: LoopFiles): Loop {
  const { steps } = source;
  const traits = traitsOf(source, { record: "aside", logs: false });
  const selects = steps.some(({ skippable }) => skippable);
  const nodes: NodeSource[] = selects ? [selectionGate] : [];
  const first = steps[0]?.id ?? END.complete;
  const edges: Edge[] = selects ? [{ from: SELECTION, to: first, on: "selected" }] : [];

  for (const [at, step] of steps.entries()) {
    const { id, skippable = false, when } = step;
    const [kind = agentStep] = kindsOf(step);
    const earlier = steps.slice(0, at);
    const node = kind.node(step, { earlier, isLast: at === steps.length - 1, files });
    nodes.push({ ...node, id, skippable, when: when?.changed });
    const to = steps[at + 1]?.id ?? END.complete;
    for (const on of skippable || when ? [...kind.on, "skipped"] : kind.on) edges.push({ from: id, to, on });
    const back = backOf(step, earlier);
    if (kind.back && back && traits.workspace === "branch") edges.push({ from: id, to: back.id, on: kind.back });
  }

  // The phase label is the branch loop's, which a read-only one may be running beside.
  const labelled = (node: LoopNode) => (traits.workspace === "read-only" ? { ...node, phase: undefined } : node);
  const compiled = [...nodes, ...ends].map(compileNode).map(labelled);
  return { ...traits, start: selects ? SELECTION : first, nodes: compiled, edges, skipSets: {} };
}
