import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { loadConfig } from "../../../config/operator.js";
import type { ItemDetail } from "../../../engine/views.js";
import { LoopError } from "../../../errors.js";
import { backEdge, findNode, hookOf, type Loop, type LoopNode } from "../../../process/loop.js";
import { hasQuorum } from "../../../process/quorum.js";
import { keywordFor } from "../../../reading/commands.js";
import { openRuntime } from "../../../server/runtime.js";
import { createDemoHome } from "../../demo/home.js";
import { TICKET } from "../../demo/shop.js";
import { INTERRUPTED, interruption } from "../../interruption.js";
import { watch } from "../../live/watch.js";
import { catalogFor, loopIn } from "../../loops.js";
import type { Options } from "../../options.js";
import { printResult, say } from "../../output.js";
import { trialRecord } from "../../try/record.js";
import { standIns, type Trial } from "../../try/stand-ins.js";
import { words } from "../../try/words.js";

function checkCanFail(loop: Loop, id: string): void {
  const canFail = (node: LoopNode) =>
    backEdge(loop, node.id) || (!node.optional && (hookOf(node, "verify-tests") || hookOf(node, "validate-artifacts")));
  const node = findNode(loop, id);
  if (node && canFail(node)) return;
  const names = loop.nodes.filter(canFail).map((node) => node.id);
  throw new LoopError("misuse", words.cannotFail(loop.name, names));
}

/** Walks a loop with the real engine in a scratch repository. The agent, the commands and the people are stand-ins. */
export default async function tryLoop(options: Options & { fail?: string }, name: string): Promise<number> {
  const catalog = catalogFor(options);
  const found = loopIn(catalog, name);
  if (found.armedOn.includes("inner")) throw new LoopError("misuse", words.innerLoop(found.name));
  if (options.fail) checkCanFail(found, options.fail);
  const loop: Loop = { ...found, armedOn: ["ticket"], on: { keyword: found.on.keyword } };
  const loops = catalog.loops.map((other) => (other === found ? loop : other));

  let toFail = options.fail;
  function failsNow(node: string): boolean {
    if (node !== toFail) return false;
    toFail = undefined;
    return true;
  }

  const record = trialRecord(options.format !== "json");
  const currentNode = async (): Promise<string | null> => (await operations.show({ workItem })).currentNode;
  const add: Trial["add"] = async (entry) => {
    record.addNewComments(await operations.show({ workItem }));
    record.add(entry);
  };

  function answerTo({ asks, currentNode }: ItemDetail): string | null {
    if (asks?.kind === "selection") return keywordFor(catalog.keywords, "execute");
    if (asks?.kind === "goal") return words.goal;
    const gate = findNode(loop, currentNode ?? "");
    if (!gate || (asks?.kind !== "approval" && asks?.kind !== "review")) return null;
    if (failsNow(gate.id)) return words.changesRequested;
    // The sample ticket is a local one, on which the operator's approval is always enough.
    if (hasQuorum(gate)) record.add({ kind: "assumption", node: gate.id, text: words.quorum(gate) });
    return asks.kind === "approval" ? "approved" : "done";
  }

  const { path, home, env } = await createDemoHome({ sandbox: { kind: "none" } }, false);
  const settings = { config: loadConfig(env).config, catalog: { ...catalog, loops }, problems: [] };
  say(words.opening);
  const { signal } = interruption();
  const { operations, close } = await openRuntime({
    home,
    env,
    daemon: false,
    log: () => {},
    settings: () => settings,
    replace: (ports) => standIns({ loop, home, failsNow, currentNode, add }, ports),
  });
  let workItem: string;
  try {
    workItem = (await operations.create({ dir: path, ...TICKET })).ref;
    // A read-only loop walks in an item of its own.
    workItem = (await operations.comment({ workItem, body: loop.on.keyword ?? loop.name, loop: loop.name })).ref;
    for (;;) {
      const item = await watch(operations, workItem, signal, ({ settled }) => settled);
      record.addNewComments(item);
      if (signal.aborted) return INTERRUPTED;
      const body = answerTo(item);
      if (!body) {
        printResult(options, { loop: loop.name, status: item.status, entries: record.entries }, () =>
          words.ended(item),
        );
        return item.status === "complete" ? 0 : 1;
      }
      await operations.comment({ workItem, body });
    }
  } finally {
    await close();
    rmSync(dirname(home), { recursive: true, force: true });
  }
}
