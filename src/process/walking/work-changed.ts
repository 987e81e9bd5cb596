import { matchesList } from "../globs.js";
import { noteChanges } from "../state/reviews.js";
import type { StepDraft } from "../step-draft.js";

/** The work itself changed, so nothing that was judged of it still holds. Only `besidesBase` is news to a reviewer. */
export function workChanged(draft: StepDraft, paths: string[], besidesBase = paths): void {
  const { branch, tests, position, approvals, arming } = draft.state;
  const { dir, specOffBranch } = draft.branchInfo;
  const code = paths.filter((path) => !path.startsWith(`${dir}/`));
  branch.hasWork ||= !specOffBranch || code.length > 0;
  branch.mustSquash ||= branch.refusal !== null;
  // A merge changes the code though it may name no path.
  const isCode = code.length > 0 || paths.length === 0;
  if (tests.last) tests.last.outdated ||= isCode;
  const { evidence } = draft.state;
  evidence.dropped = evidence.dropped.filter(({ path }) => !paths.includes(path));
  if (isCode) evidence.hasCode = null;
  Object.assign(position.visit, { repeat: null, inspection: null, checks: null });

  for (const review of draft.state.reviews) noteChanges(review, besidesBase, dir);

  const approved = Object.keys(approvals.files).filter((name) => paths.includes(`${dir}/${name}`));
  approvals.changedSince = [...new Set([...approvals.changedSince, ...approved])];

  if (!isCode) return;
  const affected = (arming?.loop?.nodes ?? []).filter(({ run, when }) => run || (when && code.some(matchesList(when))));
  position.outdated = [...new Set([...position.outdated, ...affected.map(({ id }) => id)])];
  position.touched = null;
}
