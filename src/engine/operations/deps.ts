import { LoopError } from "../../errors.js";
import type { Happening } from "../../process/inputs.js";
import type { Loop } from "../../process/loop.js";
import { parseRef } from "../../process/ref.js";
import type { ItemState } from "../../process/state/item.js";
import type { Dispatcher } from "../dispatcher.js";
import type { Engine } from "../engine.js";
import type { Reads } from "../ports/ports.js";
import type { Delivery } from "../ports/store.js";
import type { Health, JournalEvent } from "../views.js";
import type { Caller } from "./caller.js";
import { words } from "./words.js";

/** The repositories that the operator works in, on this machine. */
export interface LocalRepositories {
  /** The local repository at `dir` if it has tickets, and the forge's that it is a clone of. */
  locate(dir: string): Promise<{ local: string | null; forge: string | null }>;
  repoOfUrl(url: string): { repo: string; number: number | null; isPull?: boolean } | null;
  /** Files a local ticket, and gives its ref. One source files one ticket, however often it asks. */
  file(ticket: { dir: string; title: string; body: string }, source: string | null): Promise<string>;
  repos(): Promise<{ repo: string; path: string }[]>;
}

/** What the operations work with. */
export interface OperationDeps {
  engine: Engine;
  dispatcher: Dispatcher;
  intake: Reads;
  localRepositories: LocalRepositories;
  /** The configured repositories and projects. */
  repos: string[];
  projects: { tickets: string; repo: string; visibleTo: "operators" | "repo-readers" }[];
  loopFiles: { loop: Loop; file: string }[];
  /** What is in the config or the loops' files but not in force, each with the reason. */
  configProblems: string[];
  sandbox(): Promise<Health["sandbox"]>;
  closing: AbortSignal;
  caller: Caller;
}

export const OPERATOR = "operator";

/** The caller as the record names them. Someone who has signed in cannot give another name. */
export const nameOf = ({ caller }: OperationDeps, actor?: string): string =>
  caller.account ? `@${caller.account.login}` : actor || OPERATOR;

/** A repository as the config spells it. Forges ignore letter case, and the store does not. */
export const spelt = ({ repos }: OperationDeps, repo: string): string =>
  repos.find((known) => known.toLowerCase() === repo.toLowerCase()) ?? repo;

export function checkedRef(ref: string) {
  const parsed = parseRef(ref);
  if (!parsed) throw new LoopError("misuse", words.notAnItem(ref));
  return parsed;
}

export async function stateOf({ engine }: OperationDeps, ref: string): Promise<ItemState> {
  checkedRef(ref);
  const state = await engine.ports.store.state(ref);
  if (!state) throw new LoopError("unknown", words.unknownItem(ref));
  return state;
}

/** Stores one input and has it handled. Gives the events that came of it, or of the input that it repeats. */
export async function submit(
  deps: OperationDeps,
  ref: string,
  happening: Happening,
  more: Partial<Delivery> = {},
): Promise<JournalEvent[]> {
  const { engine, dispatcher } = deps;
  const [stored] = await engine.receive([{ ref, source: null, happening, ...more }]);
  const input = stored ?? (await engine.ports.store.inputFrom(more.source ?? ""));
  await engine.serve(ref, "inbox");
  dispatcher.carry(ref);
  return engine.ports.store.events({ ref, input: input ?? 0, after: 0, limit: 1000 });
}

/** Notices changes from the moment it is made, so that none is missed between a look and the wait that follows. */
export function changesOf({ engine, closing }: OperationDeps, ref: string | undefined, signal?: AbortSignal) {
  let seen = false;
  let wake = () => {};
  const notice = () => {
    seen = true;
    wake();
  };
  const onChange = (changed: string | null) => (!ref || !changed || changed === ref) && notice();
  engine.on("changed", onChange);
  for (const source of [closing, signal]) source?.addEventListener("abort", notice);
  return {
    get ended() {
      return closing.aborted || Boolean(signal?.aborted);
    },
    async next() {
      if (!seen) await new Promise<void>((resolve) => (wake = resolve));
      seen = false;
    },
    stop() {
      engine.off("changed", onChange);
      for (const source of [closing, signal]) source?.removeEventListener("abort", notice);
    },
  };
}
