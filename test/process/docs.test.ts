import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { graphMermaid } from "../../src/cli/show/graph.js";
import { loadLoop } from "../../src/config/loops/shipped.js";
import { graphView } from "../../src/engine/present.js";
import { backEdge, path } from "../../src/process/loop.js";

const FILE = fileURLToPath(new URL("../../docs/loops.md", import.meta.url));
const TITLES = {
  "work-item": "The work item loop",
  adhoc: "The ad-hoc loop",
  contribution: "The contribution loop",
  pr: "The inner loop",
};

const codes = (names, between = ", ") => names.map((name) => `\`${name}\``).join(between);
const titles = (names) => names.map((name) => `_${name}_`).join(", ");

const NEEDS = {
  "validate-artifacts"({ file, orFile, locked, sections, adds, headings, ticked }, node) {
    const files = file ? codes([file]) : `${node.produces.length > 1 ? "one of " : ""}${codes(node.produces)}`;
    const when = node.optional ? ", if written" : orFile ? ` (\`${orFile}\` if the plan was skipped)` : "";
    const parts = [
      locked && "locked",
      ticked && "every box ticked",
      sections && titles(sections),
      adds && `adds to ${titles(adds)}`,
      headings && `the heading ${titles(headings)}`,
    ];
    return `${files}${when}: ${parts.filter(Boolean).join(", ")}`;
  },
  "enforces-boundaries-from": () => '"trust boundary" and "abuse case", if the requirements use them',
  "lint-artifacts": () => "diagrams",
  "verify-tests": () => "tests",
  "await-inner-loops": () => "inner loops finished",
  "classify-phase-selection": () => "`the-loop execute`",
  "classify-goal": () => "a goal and a success criterion",
  "classify-feedback": () => "approval",
  "classify-adhoc-reply": () => '"done"',
  "record-feedback": () => null,
};

function row(loop, node) {
  const kinds = {
    required: node.required,
    skippable: node.skippable,
    "opt-in": node.optIn,
    fresh: node.session === "fresh",
  };
  const who = node.terminal ? [] : [node.actor === "human" ? "person" : node.actor];
  const back = backEdge(loop, node.id);
  const needs = [
    ...node.exit.map((call) => NEEDS[call.hook](call.with, node)),
    back && `\`${back.on}\` leads to \`${back.to}\``,
  ];
  return [
    codes([node.id]),
    [...who, ...Object.keys(kinds).filter((kind) => kinds[kind])].join(", "),
    node.phase ? codes([node.phase]) : "",
    needs.filter(Boolean).join("; "),
  ];
}

/** Padded, as the formatter would have it. */
function table(head, rows) {
  const widths = head.map((_, at) => Math.max(...[head, ...rows].map((cells) => cells[at].length)));
  const line = (cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

function section([name, title]) {
  const loop = loadLoop(name);
  const sets = Object.entries(loop.skipSets).map(([set, ids]) => ` The skip set \`${set}\` is ${codes(ids)}.`);
  return [
    `## ${title}`,
    `Its full name is \`${loop.name}\`.${sets.join("")}`,
    `\`\`\`mermaid\n${graphMermaid(graphView(loop)).trim()}\n\`\`\``,
    table(
      ["Node", "Who", "Phase", "To leave it"],
      path(loop).map((node) => row(loop, node)),
    ),
  ].join("\n\n");
}

test("docs/loops.md shows the loops as their files have them", async () => {
  const [written] = /^.*^<!-- The rest is made from[^\n]*/ms.exec(readFileSync(FILE, "utf8"));
  await expect(`${[written, ...Object.entries(TITLES).map(section)].join("\n\n")}\n`).toMatchFileSnapshot(FILE);
});
