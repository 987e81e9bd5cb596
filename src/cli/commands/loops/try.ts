import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { loadConfig } from "../../../config/operator.js";
import type { ItemDetail } from "../../../engine/views.js";
import { LoopError } from "../../../errors.js";
import { backEdge, findNode, hookOf, type Loop, type LoopNode } from "../../../process/loop.js";
import { keywordFor } from "../../../reading/commands.js";
import { openRuntime } from "../../../server/runtime.js";
import { createDemoHome } from "../../demo/home.js";
import { TICKET } from "../../demo/shop.js";
import { INTERRUPTED, interruption } from "../../interruption.js";
import { watch } from "../../live/watch.js";
import { catalogFor, loopIn } from "../../loops.js";
import type { Options } from "../../options.js";
import { paint, plain, print, printJson, say } from "../../output.js";
import { indented } from "../../show/wrap.js";
import { standIns } from "../../try/stand-ins.js";

interface Entry {
  kind: "prompt" | "command" | "comment" | "answer";
  node: string | null;
  text: string;
}

const HEADINGS = {
  prompt: "The agent is told",
  command: "the-loop runs",
  comment: "the-loop says",
  answer: "A person says",
};

const STAND_INS =
  "This is a sample ticket in a sample repository. No command is really run, and one approval passes any gate.\n";

function checkCanFail(loop: Loop, id: string): void {
  const canFail = (node: LoopNode) =>
    backEdge(loop, node.id) || (!node.optional && (hookOf(node, "verify-tests") || hookOf(node, "validate-artifacts")));
  const node = findNode(loop, id);
  if (node && canFail(node)) return;
  const names = loop.nodes.filter(canFail).map((node) => node.id);
  throw new LoopError(
    "misuse",
    `--fail takes a step that can fail. In ${loop.name} those are: ${names.join(", ") || "none"}.`,
  );
}

/** Walks a loop with the real engine in a scratch repository. The agent, the commands and the people are stand-ins. */
export default async function tryLoop(options: Options & { fail?: string }, name: string): Promise<number> {
  const catalog = catalogFor(options);
  const found = loopIn(catalog, name);
  if (found.armedOn.includes("inner")) throw new LoopError("misuse", `${found.name} runs only inside another loop.`);
  if (options.fail) checkCanFail(found, options.fail);
  const loop: Loop = { ...found, armedOn: ["ticket"], on: { keyword: found.on.keyword } };
  const loops = catalog.loops.map((other) => (other === found ? loop : other));

  let toFail = options.fail;
  function failsNow(node: string): boolean {
    if (node !== toFail) return false;
    toFail = undefined;
    return true;
  }

  const entries: Entry[] = [];
  function add(entry: Entry): void {
    entries.push(entry);
    const heading = paint("bold", HEADINGS[entry.kind] + (entry.node ? `, at ${entry.node}:` : ":"));
    if (options.format !== "json") print(`${heading}\n${indented(plain(entry.text), paint("dim", "│ "))}\n`);
  }

  const seen = new Set<string>();
  async function addComments(): Promise<void> {
    for (const { id, own, body } of (await operations.show({ workItem })).comments) {
      if (!seen.has(id))
        add({ kind: own ? "comment" : "answer", node: null, text: body.replace(/^<!--.*-->\n?/gm, "") });
      seen.add(id);
    }
  }

  function answerTo({ asks, currentNode }: ItemDetail): string | null {
    if (asks?.kind === "selection") return keywordFor(catalog.keywords, "execute");
    if (asks?.kind === "goal") return `Goal: ${TICKET.title}\nSuccess criteria:\n- it works`;
    if (asks?.kind !== "approval" && asks?.kind !== "review") return null;
    if (failsNow(currentNode ?? "")) return "Changes requested: what the person wants changed.";
    return asks.kind === "approval" ? "approved" : "done";
  }

  const { path, home, env } = createDemoHome({ sandbox: { kind: "none" } }, false);
  const settings = { config: loadConfig(env).config, catalog: { ...catalog, loops }, problems: [] };
  const trial = {
    ...{ loop, home, failsNow },
    onPrompt: (node: string, text: string) => addComments().then(() => add({ kind: "prompt", node, text })),
    onRun: (command: string, ok: boolean) =>
      addComments().then(() =>
        add({ kind: "command", node: null, text: `${command}\n(it ${ok ? "passes" : "fails"})` }),
      ),
  };
  say(STAND_INS);
  const { signal } = interruption();
  const { operations, close } = await openRuntime({
    ...{ home, env, daemon: false, log: () => {} },
    settings: () => settings,
    replace: (ports) => standIns(trial, ports),
  });
  const { ref } = await operations.create({ dir: path, ...TICKET });
  let workItem = ref;
  try {
    const armed = await operations.comment({ workItem, body: loop.on.keyword ?? loop.name, loop: loop.name });
    workItem = armed.ref;
    for (;;) {
      const item = await watch(operations, workItem, signal, ({ settled }) => settled);
      await addComments();
      const body = signal.aborted ? null : answerTo(item);
      if (body) await operations.comment({ workItem, body });
      else if (signal.aborted) return INTERRUPTED;
      else {
        if (options.format === "json") printJson({ loop: loop.name, status: item.status, entries });
        else print(`The item is ${item.status}. Agent turns: ${item.usage?.turns ?? 0}.`);
        return item.status === "complete" ? 0 : 1;
      }
    }
  } finally {
    await close();
    rmSync(dirname(home), { recursive: true, force: true });
  }
}
