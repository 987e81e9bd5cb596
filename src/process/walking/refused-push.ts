import type { ResultOf } from "../inputs.js";
import type { StepDraft } from "../step-draft.js";
import { whySentBack } from "../words/causes.js";
import { history } from "../words/history.js";
import { sendBack } from "./pointer.js";

/**
 * A forge refuses a push for what any of its commits holds, such as a large file or a secret. So once the work has
 * been changed, the commits that it refused are squashed, and what was taken out is in none of them.
 */

/** A person resumed the item with advice, which the agent would not hear if the push were only tried again. */
export function reworkRefusedPush(draft: StepDraft): void {
  const { branch, position, agent } = draft.state;
  if (branch.refusal === null || position.next !== "push") return;
  if (draft.isRelay) draft.go("turn");
  else if (!sendBack(draft, whySentBack.pushRefused)) return;
  agent.pending.push({ kind: "findings", messages: [history.pushRefused], output: branch.refusal });
}

export function squash(draft: StepDraft): void {
  draft.state.branch.mustSquash = false;
  draft.await({ type: "squash" });
}

/** The files are the same, so all that was judged of them holds. A gate shows the new commit. */
export function squashed(draft: StepDraft, { tip }: ResultOf<"squashed">): void {
  const { branch, tests, gate } = draft.state;
  branch.tip = tip;
  if (tests.last && !tests.last.outdated) tests.last.commit = tip.commit;
  if (gate) draft.go("commit");
}
