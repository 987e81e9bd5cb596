import type { Item, ItemDetail, ThreadComment } from "../../engine/views.js";
import { costText } from "../../process/words/status-comment.js";
import { columns, oneLine, paint } from "../output.js";
import { timeText } from "./journal.js";
import { readable } from "./markdown.js";
import { indented } from "./wrap.js";

const STATUS_STYLES = {
  unarmed: "dim",
  pending: "cyan",
  working: "cyan",
  waiting: "yellow",
  paused: "yellow",
  stopped: "dim",
  escalated: "red",
  complete: "green",
  closed: "dim",
} as const;

const STATES = {
  passed: ["green", "✓"],
  unchecked: ["dim", "–"],
  current: ["cyan", "▶"],
  blocked: ["red", "✗"],
  skipped: ["yellow", "↷"],
  forced: ["magenta", "!"],
  pending: ["dim", "·"],
  "not-run": ["dim", "·"],
} as const;

export const statusText = (status: Item["status"]): string => paint(STATUS_STYLES[status], status);

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** An item as `show` and `list` print it in JSON. The API tells more, and only these keys are promised here. */
export function itemJson({ ref, workItem, title, loop, currentNode, status, branch, pullRequest, usage }: Item) {
  return { ref, workItem, title, loop, currentNode, status, branch, pullRequest, usage };
}

export function statusAndNodeText({ status, currentNode }: Pick<Item, "status" | "currentNode">): string {
  if (!currentNode || currentNode === status) return statusText(status);
  if (currentNode === "cleanup") return `${statusText(status)}, with its checkout released`;
  return `${statusText(status)} ${status === "working" ? "on the node" : "at"} ${currentNode}`;
}

export function usageText(usage: NonNullable<Item["usage"]>): string {
  const tokens = usage.inputTokens === null ? null : usage.inputTokens + (usage.outputTokens ?? 0);
  return [counted(usage.turns, "turn"), tokens && `${tokens.toLocaleString("en")} tokens`, costText(usage)]
    .filter(Boolean)
    .join(", ");
}

export function summaryText(item: ItemDetail): string {
  const facts = {
    status: statusAndNodeText(item),
    "needs you": item.asks && oneLine(item.asks.summary),
    request: item.asks && item.request && `${item.request} (${item.verdicts.join(" or ")})`,
    now: item.activity && oneLine(item.activity),
    loop: item.loop,
    branch: item.branch,
    "pull request": item.pullRequest?.url,
    ticket: item.url,
    tests: item.tests && `${item.tests.result} at ${item.tests.commit.slice(0, 7)} (${oneLine(item.tests.command)})`,
    agent: item.usage?.turns ? usageText(item.usage) : null,
  };
  const rows = [
    ...Object.entries(facts).flatMap(([name, value]) => (value ? [[paint("dim", name), value]] : [])),
    ...item.evidence.cautions.map(({ text }) => [paint("yellow", "caution"), oneLine(text)]),
  ];
  return `${paint("bold", oneLine(item.title))}  ${paint("dim", item.ref)}\n${columns(rows)}`;
}

export const progressText = (item: ItemDetail): string =>
  columns(
    item.progress.map(({ node, state, note }) => {
      const [style, sign] = STATES[state];
      return [`${paint(style, sign)} ${node}`, paint(style, state), oneLine(note ?? "")];
    }),
  );

export function commentText(comment: ThreadComment, width: number): string {
  const author = comment.own ? paint("cyan", "the-loop") : paint("bold", oneLine(comment.author ?? "a deleted user"));
  return `${author} ${timeText(comment.at)}\n${indented(readable(comment.body, width - 2), "  ")}`;
}
