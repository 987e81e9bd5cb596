import { readResultBlock } from "../../reading/result-block.js";
import type { StepDraft } from "../step-draft.js";
import { readOnlyWords } from "../words/read-only.js";
import { leave } from "./pointer.js";

/** A turn of a read-only loop has ended. Its report is posted, and its result block may set labels. */
export function reported(draft: StepDraft, message: string): void {
  const { state, loop } = draft;
  const { report, result } = readResultBlock(message);
  const asked = [...new Set(result?.labels ?? [])];
  const allowed = (name: string) => loop.may.labels.find((label) => label.toLowerCase() === name.toLowerCase());
  const labels = [...new Set(asked.flatMap((name) => allowed(name) ?? []))];
  const refused = asked.filter((name) => !allowed(name)).slice(0, 20);

  for (const label of labels) draft.send({ type: "label", thread: draft.ownThread, label, ours: [] });
  if (asked.length > 0) draft.emit("labels.set", { labels, refused });
  state.agent.report = report;
  if (state.arming) draft.say(readOnlyWords.report(state.arming, report, labels, refused.length));

  const wasAskedMore = state.agent.pending.some((message) => message.kind === "remark" && !message.quiet);
  if (wasAskedMore) draft.go("turn");
  else leave(draft, "pass");
}
