import { LoopError } from "../errors.js";
import { type Keywords, readCommand } from "../reading/commands.js";
import { readGoal } from "../reading/goal.js";
import { isOwn } from "../reading/markers.js";
import { reasons } from "../reading/reasons.js";
import { readAdhocReply, readApproval } from "../reading/verdicts.js";
import { defaultLoop } from "./catalog.js";
import { findNode, type Loop } from "./loop.js";
import type { Rules } from "./rules.js";
import { readSelection } from "./skips.js";

export interface Explanation {
  reading: string;
  why: string;
  skips?: string[];
  refused?: string[];
  optIns?: string[];
  goal?: string;
  criteria?: string[];
}

const readers: Record<string, (body: string, keywords: Keywords, loop: Loop) => Explanation> = {
  approval: readApproval,
  review: readAdhocReply,
  "phase-selection": (body, keywords, loop) => {
    if (readCommand(body, keywords).reading !== "execute") {
      return { reading: "waiting", why: reasons.notSigned };
    }
    const { skips, refused, optIns } = readSelection(loop, body);
    return {
      reading: "selected",
      why: reasons.signed,
      skips: [...skips.keys()],
      refused,
      optIns,
    };
  },
  "goal-definition": (body) => {
    const goal = readGoal(body);
    return goal ? { reading: "defined", why: reasons.goal, ...goal } : { reading: "waiting", why: reasons.noGoal };
  },
};

/** How an authorized person's comment would be read, and why. */
export function explain(
  { loops, keywords }: Pick<Rules, "loops" | "keywords">,
  body: string,
  at?: string,
): Explanation {
  const isApprovalGate = loops.some((loop) => findNode(loop, at ?? null)?.gate === "approval");
  const gate = isApprovalGate && !Object.hasOwn(readers, at ?? "") ? "approval" : at;
  if (gate !== undefined && !Object.hasOwn(readers, gate)) {
    throw new LoopError("misuse", `"${at}" is not a gate. Use one of: ${Object.keys(readers).join(", ")}.`);
  }
  if (isOwn(body)) return { reading: "own", why: reasons.own };
  const { reading, why } = readCommand(body, keywords);
  return readers[gate ?? ""]?.(body, keywords, defaultLoop(loops)) ?? { reading, why };
}
