import { LoopError } from "../../errors.js";
import { formatRef, parseRef, type Ref, readOnlyRef, refOf, refsWithKey } from "../../process/ref.js";
import { isApart, numberOf, pullThread } from "../../process/thread.js";
import { pullsOf } from "../../source-kinds.js";
import { type OperationDeps, spelt } from "./deps.js";
import { words } from "./words.js";

type Named = Pick<Ref, "repo" | "thread"> & Partial<Pick<Ref, "pull" | "readOnlyLoop">>;

/** The ref of the item that a person means. A pull request stands for the item that it belongs to. */
export async function resolveItem(deps: OperationDeps, item: string, dir?: string, pr?: number): Promise<string> {
  const named = await namedBy(deps, item.trim(), dir);
  if (!named) throw new LoopError("misuse", words.notAnItem(item));
  const { thread, pull, readOnlyLoop } = named;
  const repo = spelt(deps, named.repo);
  if (readOnlyLoop) return readOnlyRef(formatRef(repo, thread), readOnlyLoop);
  const inner = pr ?? pull;
  const mayBePull = !inner && (isApart(thread) || pullsOf(repo) === "among-tickets");
  return (
    (mayBePull && (await deps.engine.ports.store.ownerOf(repo, numberOf(thread)))) || formatRef(repo, thread, inner)
  );
}

async function namedBy(deps: OperationDeps, item: string, dir?: string): Promise<Named | null> {
  const [, mark, digits] = /^(?:issue-|#|(!|pr-))?([1-9]\d{0,8})$/i.exec(item) ?? [];
  if (digits) return numbered(deps, item, Number(digits), Boolean(mark), dir);
  const sources = (await deps.caller.repos()) ?? deps.repos;
  const keyed = refsWithKey(item.toUpperCase()).filter((ref) => sources.includes(refOf(ref).repo));
  if (keyed.length > 1) throw new LoopError("misuse", words.ambiguous(keyed));
  const ref = parseRef(keyed[0] ?? item);
  if (ref) return ref;
  const page = deps.localRepositories.repoOfUrl(item);
  if (!page?.number) return null;
  return { repo: page.repo, thread: page.isPull ? pullThread(page.repo, page.number) : page.number };
}

/** A bare number is of the repository at `dir`, which may have both local tickets and a forge's. */
async function numbered(deps: OperationDeps, item: string, number: number, isPull: boolean, dir?: string) {
  const { store } = deps.engine.ports;
  const { local, forge } = dir ? await deps.localRepositories.locate(dir) : { local: null, forge: null };
  if (forge && isPull) return { repo: forge, thread: pullThread(forge, number) };
  const isLocal = local && (!forge || (await store.state(formatRef(local, number))));
  if (isLocal && forge && (await store.state(formatRef(spelt(deps, forge), number)))) {
    throw new LoopError("misuse", words.ambiguous([local, forge].map((repo) => formatRef(repo, number))));
  }
  const repo = isLocal ? local : forge;
  if (!repo) throw new LoopError("unknown", words.unknownItem(`${item} here`));
  return { repo, thread: number };
}
