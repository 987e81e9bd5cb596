import type { CheckReport } from "../../engine/views.js";
import { oneLine, paint } from "../output.js";
import { widthFor, wrapped } from "./wrap.js";

type NodeReport = CheckReport["nodes"][number];

const LOOKS = {
  pass: ["green", "✓"],
  block: ["red", "✗"],
  wait: ["cyan", "…"],
  skip: ["yellow", "↷"],
  forced: ["magenta", "!"],
  pending: ["dim", "·"],
} as const;

/** The nodes that count: those up to the pointer. */
function reached({ nodes, currentNode }: CheckReport): NodeReport[] {
  const at = nodes.findIndex(({ node }) => node === currentNode);
  return at < 0 ? nodes : nodes.slice(0, at + 1);
}

const blockers = (report: CheckReport): NodeReport[] =>
  report.ok ? [] : reached(report).filter(({ status }) => status === "block");

export const isBlocked = (report: CheckReport): boolean => blockers(report).length > 0;

function nodeText(node: NodeReport, width: number): string {
  const shown = node.forced && node.status !== "block" ? "forced" : node.status;
  const [style, sign] = LOOKS[shown];
  const head = `  ${paint(style, sign)} ${oneLine(node.node).padEnd(width)}  ${paint(style, shown.padEnd(node.messages.length && 7))}`;
  const margin = `\n${" ".repeat(width + 14)}`;
  const messages = node.messages.map((message) => wrapped(oneLine(message), widthFor(process.stdout) - margin.length));
  // Each further message has a bullet, so that none opens a line, where a CI runner would obey it.
  return `${head} ${messages.map((text) => text.replaceAll("\n", margin)).join(`${margin.slice(0, -2)}- `)}`.trimEnd();
}

function headline(report: CheckReport): string {
  if (report.ok) return paint("green", "ok");
  const names = (nodes: NodeReport[]) => nodes.map(({ node }) => oneLine(node)).join(", ");
  if (isBlocked(report)) return paint("red", `blocked at ${names(blockers(report))}`);
  return paint("cyan", `waiting at ${names(reached(report).filter(({ status }) => status === "wait"))}`);
}

/** With `brief`, only the nodes that did not simply pass or are still to come. */
export function checkText(report: CheckReport, brief = false): string {
  const nodes = brief
    ? reached(report).filter((n) => n.status !== "pass" || n.forced || n.messages.length)
    : report.nodes;
  const width = Math.max(0, ...nodes.map(({ node }) => node.length));
  const where = paint("dim", oneLine(`${report.loop}, at ${report.currentNode}`));
  const head = `${paint("bold", oneLine(report.workItem))}: ${headline(report)}  ${where}`;
  return [head, ...nodes.map((node) => nodeText(node, width))].join("\n");
}

const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** Findings and warnings as GitHub Actions workflow commands, which put each on its file. */
export function annotations(report: CheckReport): string[] {
  const blocking = blockers(report);
  return report.nodes.flatMap((node) =>
    node.messages.flatMap((message) => {
      const level = message.startsWith("warning:") ? "warning" : blocking.includes(node) ? "error" : null;
      if (!level) return [];
      const [, file, line] = /\(([^()]*?\.\w+)(?::(\d+))?\)$/.exec(message) ?? [];
      const properties = Object.entries({ file, line, title: `${report.workItem} ${node.node}` })
        .flatMap(([name, value]) => (value ? [`${name}=${escapeProperty(value)}`] : []))
        .join(",");
      return [`::${level} ${properties}::${escapeData(message.replace(/^warning: */, ""))}`];
    }),
  );
}
