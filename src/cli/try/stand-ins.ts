import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { turnFor } from "../../agents/demo/script.js";
import type { TurnRequest } from "../../engine/ports/agents.js";
import type { Ports } from "../../engine/ports/ports.js";
import { findNode, hookOf, type Loop, type LoopNode, nodeOf } from "../../process/loop.js";
import { itemPaths } from "../../workspace/layout.js";
import type { TrialEntry } from "./record.js";
import { words } from "./words.js";

/** What takes the place of the agent and of every command in `loops try`. */

export interface Trial {
  loop: Loop;
  home: string;
  /** True the first time that it is asked of the step that is to fail. */
  failsNow(node: string): boolean;
  currentNode(): Promise<string | null>;
  add(entry: TrialEntry): Promise<void>;
}

/** The tests fail while a commit has this file. */
const BROKEN = "broken.txt";

/** A file that the first of these globs matches. A plain name with no extension is taken for a folder. */
function exampleOf(globs: string[]): string {
  const glob = globs.find((one) => !one.startsWith("!")) ?? "";
  const path = glob
    .replace(/(?<=(?:^|\/)\.?[\w-]+)\/?$/, "/")
    .replace(/\/$/, "/x")
    .replace(/\{([^,}]*)[^}]*\}/g, "$1")
    .replace(/\[(\w)[^\]]*\]/g, "$1")
    .replace(/\*+|\?/g, "x");
  return posix.join("/", path).slice(1);
}

function documentOf(node: LoopNode, turn: number): string {
  const sections = hookOf(node, "validate-artifacts")?.with.sections ?? [];
  return [`# ${node.id}`, ...sections.map((name) => `## ${name}`)]
    .map((heading) => `${heading}\n\nWhat the agent wrote in turn ${turn}.\n`)
    .join("\n");
}

export function standIns(trial: Trial, ports: Pick<Ports, "agents" | "workspace">): typeof ports {
  const { loop, home } = trial;
  let turns = 0;

  function filesFor(node: LoopNode, folder: string, checkout: string, fails: boolean): Record<string, string> {
    const read = (path: string) => (existsSync(join(checkout, path)) ? readFileSync(join(checkout, path), "utf8") : "");
    const hasTests = hookOf(node, "verify-tests");
    if (fails) return hasTests ? { [BROKEN]: "The tests fail.\n" } : {};
    if (node.command) return turnFor({ node: node.id, folder, read }).files;
    const documents = node.produces.slice(0, 1).map((name) => [`${folder}/${name}`, documentOf(node, turns)]);
    // The change touches the paths of every `when`, so that each step is seen.
    const code = ["change.txt", ...loop.nodes.flatMap(({ when }) => (when ? exampleOf(when) : []))];
    const changes = documents.length > 0 && !hasTests ? [] : code.map((path) => [path, `Turn ${turns}\n`]);
    return Object.fromEntries([...documents, ...changes]);
  }

  async function turn(request: TurnRequest) {
    const given = await request.prompt(request.conversation === null);
    const prompt = typeof given === "string" ? given : given.text;
    await trial.add({ kind: "prompt", node: request.node, text: prompt });
    turns++;
    // A panel's turn is named after its step and its reviewer.
    const fails = trial.failsNow(request.node.split("/")[0] ?? "");
    if (!request.copy) {
      const { checkout } = itemPaths(home, request.item);
      const folder = /^spec folder: (.+)$/m.exec(prompt)?.[1] ?? "";
      rmSync(join(checkout, BROKEN), { force: true });
      for (const [path, text] of Object.entries(filesFor(nodeOf(loop, request.node), folder, checkout, fails))) {
        mkdirSync(dirname(join(checkout, path)), { recursive: true });
        writeFileSync(join(checkout, path), text);
      }
    }
    const findings = fails
      ? [{ severity: "blocker", file: "change.txt", line: 1, text: "What the reviewer found." }]
      : [];
    const result = JSON.stringify({ findings, labels: loop.may.labels.slice(0, 1) });
    const block = prompt.includes("the-loop-result") ? `\n\n\`\`\`the-loop-result\n${result}\n\`\`\`` : "";
    return {
      conversation: "trial",
      usage: { inputTokens: 0, outputTokens: 0, usd: 0 },
      report: `The agent's report of ${request.node}.${block}`,
    };
  }

  return {
    agents: { ...ports.agents, turn },
    workspace(site) {
      const real = ports.workspace(site);
      return {
        ...real,
        async run({ commit, commands }) {
          const command = commands.join(" && ");
          const step = findNode(loop, (await trial.currentNode()) ?? "");
          const ok = step?.run ? !trial.failsNow(step.id) : (await real.read(commit, [BROKEN]))[BROKEN] === null;
          await trial.add({ kind: "command", node: step?.id ?? null, text: words.ran(command, ok) });
          return { ok, command, output: ok ? "" : "What the command printed." };
        },
      };
    },
  };
}
