import { basename } from "node:path";
import { LoopError } from "../../errors.js";
import { defaultLoop, loopNamed } from "../../process/catalog.js";
import { checkWalk } from "../../process/check.js";
import { formatRef } from "../../process/ref.js";
import { newItem } from "../../process/state/item.js";
import { LOG_FILE, STATE_FILE } from "../../process/state-file.js";
import { contextBlock } from "../../process/words/context.js";
import type { Outline } from "../../reading/artifact.js";
import { artifacts } from "../artifacts.js";
import { ItemAccess } from "../effects/context.js";
import type { Operations } from "../ports/operations.js";
import { detailView, graphView, loopView } from "../present.js";
import { changesOf, checkedRef, type OperationDeps, spelt, stateOf } from "./deps.js";
import { needsCaller } from "./needs-me.js";
import { resolveItem } from "./resolving.js";
import { loopAsSeen } from "./visible-loops.js";
import { words } from "./words.js";

type ReadOperation =
  | "resolve"
  | "list"
  | "show"
  | "transcript"
  | "artifacts"
  | "events"
  | "follow"
  | "loops"
  | "graph"
  | "context"
  | "check";

/** The operations that change nothing. */
export function reads(deps: OperationDeps): Pick<Operations, ReadOperation> {
  const { engine, caller } = deps;
  const { ports } = engine;
  const { store, rules } = ports;

  /** A ticket on which only read-only loops were armed is read as the latest of their items. */
  async function itemToRead(ref: string): Promise<string> {
    checkedRef(ref);
    const others = await store.readOnlyItems(ref);
    if (others.length === 0 || (await store.state(ref))?.arming) return ref;
    const states = await Promise.all(others.map(store.state));
    return states.sort((a, b) => (b?.arming?.at ?? "").localeCompare(a?.arming?.at ?? ""))[0]?.ref ?? ref;
  }

  return {
    resolve: async ({ item, dir, pr }) => ({ ref: await resolveItem(deps, item, dir, pr) }),

    async list({ offset = 0, limit = 100, repo, ...filters } = {}) {
      const visible = { within: await caller.repos(), needsCaller: await needsCaller(caller) };
      return store.items({ ...filters, ...visible, repo: repo && spelt(deps, repo), offset, limit });
    },

    async show({ workItem }) {
      const found = await store.item(await itemToRead(workItem));
      if (!found) throw new LoopError("unknown", words.unknownItem(workItem));
      const threads = await Promise.all([workItem, ...(await store.readOnlyItems(workItem))].map(store.thread));
      const comments = threads.flat();
      if (threads.length > 1) comments.sort((a, b) => a.at.localeCompare(b.at));
      return {
        ...detailView(found, comments),
        needsMe: (await needsCaller(caller))?.(found.item) ?? found.item.needsMe,
      };
    },

    async transcript({ workItem: named, after = 0 }) {
      const workItem = await itemToRead(named);
      await stateOf(deps, workItem);
      return ports.agents.transcript(workItem, after);
    },

    async artifacts({ workItem, patch: withPatch = true }) {
      const item = new ItemAccess(ports, await stateOf(deps, workItem));
      if (!item.state.branch.tip) return { commit: null, files: [], changes: [], patch: "" };
      const { workspace, branchInfo, tip } = item;
      const [paths, changes, patch] = await Promise.all([
        workspace.list(tip.aside ?? tip.commit, branchInfo.dir),
        workspace.changes(branchInfo.baseCommit, tip.commit),
        withPatch ? workspace.patch(branchInfo.baseCommit, tip.commit) : "",
      ]);
      const files = [];
      for (const path of paths.filter((name) => name.endsWith(".md")).slice(0, 50)) {
        const read = await workspace
          .read(tip.aside ?? tip.commit, [path])
          .catch((error: Error) => ({ [path]: error.message }));
        files.push({ path, text: read[path] ?? "" });
      }
      return {
        commit: tip.commit,
        files,
        changes: changes.filter(({ path }) => !path.endsWith(`/${STATE_FILE}`)),
        patch,
      };
    },

    async events({ workItem: named, after = 0, limit = 1000 } = {}) {
      const workItem = named && (await itemToRead(named));
      if (workItem) await stateOf(deps, workItem);
      return store.events({ ref: workItem, within: await caller.repos(), after, limit });
    },

    async *follow({ workItem, after } = {}, signal = undefined) {
      const changes = changesOf(deps, workItem, signal);
      try {
        let last = after ?? (await store.lastEventId());
        if (workItem) deps.dispatcher.carry(workItem);
        while (!changes.ended) {
          const events = await store.events({ ref: workItem, within: await caller.repos(), after: last, limit: 100 });
          yield* events;
          last = events.at(-1)?.id ?? last;
          if (events.length === 0) await changes.next();
        }
      } finally {
        changes.stop();
      }
    },

    async loops() {
      const visible = await caller.repos();
      return deps.loopFiles.flatMap(({ loop, file }) => {
        const seen = loopAsSeen(loop, visible);
        return seen ? loopView({ loop: seen, file: caller.isOperator ? file : basename(file) }) : [];
      });
    },

    async graph({ loop, workItem } = {}) {
      const walked = workItem && (await stateOf(deps, workItem)).arming?.loop;
      if (walked || !loop) return graphView(walked || defaultLoop(rules.loops));
      const visible = await caller.repos();
      const seen = rules.loops.filter((each) => loopAsSeen(each, visible));
      return graphView(loopNamed(seen, loop));
    },

    async context({ workItem }) {
      const { tracker, repo, number } = checkedRef(workItem);
      if (tracker === "local") await stateOf(deps, formatRef(repo, number));
      return { context: contextBlock(rules, (await store.state(workItem)) ?? newItem(workItem)) };
    },

    async check({ workItem, recompute = false }) {
      const item = new ItemAccess(ports, await stateOf(deps, workItem));
      const { arming, stateFile } = item.state;
      const { unfinishedInnerLoops } = item.state.position;
      if (!arming?.loop || !stateFile.currentNode) throw new LoopError("refused", words.notPlaced(workItem));
      const { loop } = arming;
      const texts = await item.specFiles([...new Set([LOG_FILE, ...loop.nodes.flatMap((node) => node.produces)])]);
      const exists = (name: string) => typeof texts[name] === "string";
      const outlines = new Map<string, Outline>();
      for (const [name, text] of Object.entries(texts))
        if (text !== null) outlines.set(name, await artifacts.outline(text));
      const outlineOf = (name: string) => outlines.get(name) ?? null;
      return checkWalk(
        { loop, stateFile, dir: item.branchInfo.dir, exists, outline: outlineOf, unfinishedInnerLoops },
        recompute,
      );
    },
  };
}
