import type { JournalEvent } from "../../engine/views.js";
import { paint, shortened } from "../output.js";

const LONGEST = 200;
const MOST_FINDINGS = 5;

const brief = (value: unknown): string => shortened(String(value), LONGEST);

function blocked({ messages }: JournalEvent): string {
  const all = [messages].flat();
  const more = all.length > MOST_FINDINGS ? [`and ${all.length - MOST_FINDINGS} more`] : [];
  const findings = [...all.slice(0, MOST_FINDINGS).map(brief), ...more];
  return [`  ${paint("red", "↩ The gate sends it back:")}`, ...findings].join(all.length > 1 ? "\n    - " : " ");
}

function testsRan({ purpose, ok }: JournalEvent): string {
  if (purpose === "repeat")
    return paint("dim", `    Run once more, they ${ok ? "pass, so they are flaky" : "fail again"}.`);
  if (purpose === "base-tests")
    return paint(ok ? "dim" : "yellow", `    The base's own tests ${ok ? "pass" : "fail"} on this code.`);
  if (purpose === "new-tests") return paint("dim", `    The new tests ${ok ? "pass" : "fail"} on the base's code.`);
  if (purpose === "base") return paint("dim", `    Without the change they ${ok ? "pass" : "fail too"}.`);
  const what = purpose === "checks" ? "Checks" : "Tests";
  const result = ok ? paint("green", `✓ ${what} pass`) : paint("red", `✗ ${what} fail`);
  return `  ${result} ${paint("dim", "(run by the-loop, on a clean copy of the commit)")}`;
}

/** What an event means to someone who is watching, if anything. */
export function narration(event: JournalEvent): string | null {
  const node = brief(event.node);
  switch (event.type) {
    case "graph.started":
    case "graph.advanced":
      return node === "complete" ? `${paint("green", "✓ complete")}\n` : `${paint("cyan", "●")} ${paint("bold", node)}`;
    case "graph.node_skipped":
      return event.by ? `${paint("yellow", "↷")} ${node} ${paint("dim", `skipped by ${brief(event.by)}`)}` : null;
    case "graph.blocked":
      return blocked(event);
    case "graph.escalated":
      return paint("red", "  ! Escalated");
    case "turn.failed":
      return `  ${paint("red", "✗ The turn failed:")} ${brief(event.message)}`;
    case "effect.failed":
    case "graph.link_failed":
      return `  ${paint("red", "✗")} ${brief(event.error)}`;
    case "tests.cautioned":
      return `  ${paint("yellow", "! Caution:")} ${brief(event.text)}`;
    case "tests.ran":
      return testsRan(event);
    default:
      return null;
  }
}
