import { hookOf, type Loop } from "../loop.js";
import { runs } from "../skips.js";
import type { ItemState } from "../state/item.js";
import { findingsOf, unreviewed } from "../state/reviews.js";
import { cautions } from "../words/cautions.js";
import { CAUTION_KINDS, type Caution } from "./facts.js";
import { isDocumentation } from "./paths.js";

/** The evidence for an item's current commit, which every face shows. */

const RESULTS = {
  passed: "passed",
  failed: "failed",
  excused: "failed-on-base-too",
  unclear: "failed-on-base-too",
} as const;
const FAILS_WITHOUT_CHANGE = { fail: true, pass: false, unclear: null };

export const resultOf = (verdict: keyof typeof RESULTS) => RESULTS[verdict];

/** A loop whose every step writes a document is not expected to. */
const shouldChangeCode = (loop: Loop, { stateFile }: ItemState): boolean =>
  loop.workspace === "branch" &&
  loop.nodes.some(
    (node) =>
      node.actor === "agent" &&
      runs(stateFile, node) &&
      (hookOf(node, "verify-tests") || (node.produces.length === 0 && !node.isReviewer)),
  );

/** Worst first. */
export function cautionsOf(state: ItemState): Caution[] {
  const { dropped, hasCode } = state.evidence;
  const tests = state.tests.last;
  const loop = state.arming?.loop;
  const found: Caution[] = [];
  if (tests && !tests.outdated) found.push(...tests.cautions);
  if (tests?.outdated && state.gate?.request) found.push(cautions.untested());
  if (tests?.verdict === "unclear" && !tests.outdated)
    found.push(cautions.cannotTell(Boolean(state.branch.info?.config.commands.report)));
  if (hasCode === false && loop && shouldChangeCode(loop, state)) found.push(cautions.noChange());
  if (state.branch.allowed.length > 0) found.push(cautions.allowed(state.branch.allowed));
  const unseen = unreviewed(state.reviews).filter((path) => !isDocumentation(path));
  if (unseen.length > 0) found.push(cautions.changedAfterReview(unseen));
  for (const why of new Set(dropped.map((file) => file.why)))
    found.push(
      cautions.dropped(
        dropped.filter((file) => file.why === why).map(({ path }) => path),
        why,
      ),
    );
  return found.sort((a, b) => CAUTION_KINDS.indexOf(a.kind) - CAUTION_KINDS.indexOf(b.kind));
}

export function evidenceOf(state: ItemState) {
  const tests = state.tests.last?.outdated ? null : state.tests.last;
  return {
    commit: state.branch.tip?.commit ?? null,
    tests: {
      result: tests ? resultOf(tests.verdict) : ("not-run" as const),
      ...(tests?.counts ?? { passed: null, failed: null, skipped: null }),
      failsWithoutChange: tests?.newTests ? FAILS_WITHOUT_CHANGE[tests.newTests] : null,
    },
    cautions: cautionsOf(state).map(({ kind, text }) => ({ kind, text })),
    findings: findingsOf(state.reviews),
  };
}
