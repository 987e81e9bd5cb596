import type { Pull } from "../../process/facts.js";
import type { Happening } from "../../process/inputs.js";
import { refOf } from "../../process/ref.js";
import { pullThread } from "../../process/thread.js";
import { isOurReview } from "../../process/walking/remarks.js";
import { pathText } from "../../process/words/people.js";
import { isOwn } from "../../reading/markers.js";
import { trackersClock } from "../clocks.js";
import { fetchBase } from "../effects/base-branch.js";
import type { ItemAccess } from "../effects/context.js";
import { withoutImitations } from "../imitations.js";
import type { Forge } from "../ports/code-host.js";
import type { Cursor } from "../ports/feed.js";
import type { Delivery } from "../ports/store.js";
import { isAuthorizedNow } from "../teams.js";
import { sortChecks } from "./checks.js";

export interface PullRead {
  deliveries: Delivery[];
  cursors: Record<string, Cursor>;
  /** Null if it has not changed. */
  pull: Pull | null;
  quiet: boolean;
}

/** Reads what has no repository-wide list: a pull request's state, reviews and checks. */
export async function readPull(item: ItemAccess, forge: Forge, number: number): Promise<PullRead> {
  const { ports, state, repo } = item;
  const { ref } = state;
  const name = `${repo} pull ${number}`;
  const before = await ports.store.cursor(name);
  const { pull, reviews, checks, cursor } = await forge.watchPull(number, before);
  const deliveries: Delivery[] = [];
  const deliver = (source: string | null, happening: Happening, said?: Delivery["said"]) =>
    deliveries.push({ ref, source: source && `${repo} ${source}`, happening, said });

  const known = state.pullRequest.current;
  if (pull?.state === "open" && (pull.head !== known?.head || pull.base !== known.base || known.state !== "open"))
    deliver(null, { type: "pull", pull });
  const clock = await trackersClock(ports.store, refOf(ref).repo, repo);
  for (const read of await withoutImitations(ports, repo, reviews ?? [])) {
    const review = { ...read, thread: pullThread(ref, number), at: clock(read.at) };
    const { id, author, body, at } = review;
    if (state.branch.info?.isOthersPull && clock(read.submittedAt ?? read.at) < (state.arming?.at ?? "")) continue;
    const heard = review.state !== "dismissed" && (await isAuthorizedNow(ports, repo, author));
    const inline = review.inline.filter((comment) => !isOwn(comment.body));
    // Our own reply in a thread.
    if (!body && inline.length === 0 && review.inline.length > 0) continue;
    const text = [body, ...inline.map(({ path, line, body }) => `${pathText(path)}${line ? `:${line}` : ""}: ${body}`)]
      .filter(Boolean)
      .join("\n\n");
    const said = { id: `review-${id}`, author, body: text || `(review: ${review.state})`, at, own: false };
    deliver(
      `review ${id}${review.state === "dismissed" ? " dismissed" : ""}`,
      { type: "review", review },
      heard && !isOurReview(review) ? said : undefined,
    );
  }
  // This stores the teams as they now are, by which the merge is judged.
  if (pull?.mergedBy) await isAuthorizedNow(ports, repo, pull.mergedBy);
  if (pull && pull.state !== "open") deliver(null, { type: "pull", pull });
  else if (checks && checks.failed.length > 0) {
    const source = `checks ${number} ${checks.head} ${checks.failed.map(({ name }) => name).sort()}`.slice(0, 1000);
    deliver(source, await sortChecks(item, forge, checks.head, checks.failed));
  }
  const moved = JSON.stringify(cursor) !== JSON.stringify(before);
  return { deliveries, cursors: moved ? { [name]: cursor } : {}, pull, quiet: !(pull || reviews || checks) };
}

/** Git answers this in the mirror, so it spends no quota. `bases` spares fetching one base for each pull request. */
export async function findConflict(
  item: ItemAccess,
  forge: Forge,
  pull: Pull,
  bases: Map<string, string | null>,
): Promise<Delivery[]> {
  const { state, workspace } = item;
  if (pull.state !== "open" || state.branch.toMerge || state.branch.info?.byHand) return [];
  if (!bases.has(pull.base)) bases.set(pull.base, (await fetchBase(item, pull.base))?.commit ?? null);
  const base = bases.get(pull.base);
  if (!base || base === state.branch.info?.baseCommit) return [];
  const [head] = pull.head === state.branch.pushed ? [pull.head] : await workspace.fetch([forge.headRef(pull.number)]);
  if (!head || !("conflicts" in (await workspace.merge(head, base)))) return [];
  return [{ ref: state.ref, source: null, happening: { type: "conflict", head, base } }];
}
