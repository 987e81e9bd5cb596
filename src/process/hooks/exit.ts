import { messageOf } from "../../errors.js";
import type { GateKind } from "../loop.js";
import { findings } from "../words/findings.js";
import type { Describe } from "../words/promised.js";
import { promised } from "../words/promised.js";
import {
  classifyAdhocReply,
  classifyFeedback,
  classifyGoal,
  classifyPhaseSelection,
  recordFeedback,
} from "./answers.js";
import { enforcesBoundariesFrom, lintArtifacts, validateArtifacts } from "./artifacts.js";
import { blockOn, type ExitHook, type HookInput, type HookResult, pass, skip, wait } from "./hook.js";

const verifyTests: ExitHook = ({ tests }) => {
  switch (tests.result) {
    case "unconfigured":
      return { ...skip(), caveat: findings.noTestCommand };
    case "unknown":
      return { ...wait(findings.testsNotRun), needs: "tests" };
    case "passed":
      return pass();
    case "waived":
      return { ...pass(), caveat: findings.testsWaived };
    case "failed":
      return {
        ...blockOn(tests.messages),
        output: tests.output,
        onBaseToo: tests.onBaseToo,
      };
  }
};

const awaitInnerLoops: ExitHook = ({ unfinishedInnerLoops: pulls }) =>
  pulls.length > 0 ? { ...wait(findings.innerLoops(pulls)), needs: "inner-loops" } : skip();

interface ExitHookEntry {
  judge: ExitHook;
  /** The nodes that may have it. */
  actor: "agent" | "human";
  /** What the agent is told of it, so that the prompt cannot drift from what is checked. */
  describe?: Describe;
  /** It reads the file that `file` or the node's `produces` names. */
  readsFile?: boolean;
  /** The kind of gate whose answer it reads. */
  gate?: GateKind;
}

export const exitHooks: Record<string, ExitHookEntry> = {
  "validate-artifacts": { judge: validateArtifacts, actor: "agent", describe: promised.artifact, readsFile: true },
  "enforces-boundaries-from": {
    judge: enforcesBoundariesFrom,
    actor: "agent",
    describe: promised.boundaries,
    readsFile: true,
  },
  "lint-artifacts": { judge: lintArtifacts, actor: "agent", describe: promised.diagrams, readsFile: true },
  "verify-tests": { judge: verifyTests, actor: "agent", describe: promised.tests },
  "await-inner-loops": { judge: awaitInnerLoops, actor: "agent" },
  "classify-phase-selection": { judge: classifyPhaseSelection, actor: "human", gate: "selection" },
  "classify-goal": { judge: classifyGoal, actor: "human", gate: "goal" },
  "classify-feedback": { judge: classifyFeedback, actor: "human", gate: "approval" },
  "classify-adhoc-reply": { judge: classifyAdhocReply, actor: "human", gate: "review" },
  "record-feedback": { judge: recordFeedback, actor: "human" },
};

/** Runs a node's exit chain up to its first block or wait. Nothing but skips is a skip, never a pass. */
export function runExitChain(input: HookInput): HookResult {
  let chain = skip();
  for (const call of input.node.exit) {
    let result: HookResult;
    try {
      result = exitHooks[call.hook]?.judge(input, call.with) ?? blockOn([`unknown hook ${call.hook}`]);
    } catch (error) {
      result = blockOn([messageOf(error)]);
    }
    if (result.status === "block" || result.status === "wait") return result;
    chain = {
      ...chain,
      ...result,
      status: chain.status === "pass" ? "pass" : result.status,
      messages: [...chain.messages, ...result.messages],
    };
  }
  return chain;
}
