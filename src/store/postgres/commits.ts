import type { Site } from "../../engine/ports/workspace.js";
import { LoopError } from "../../errors.js";
import { codeRepoOf } from "../../process/code-repo.js";
import type { Tip } from "../../process/facts.js";
import type { Happening } from "../../process/inputs.js";
import { refOf } from "../../process/ref.js";
import type { ItemState } from "../../process/state/item.js";
import { exclusively } from "../../workspace/disk.js";
import { Mirror } from "../../workspace/git/mirror.js";
import { hasWhole, pack, unpack } from "../../workspace/git/packs.js";
import { fetchRefs } from "../../workspace/git/remote.js";
import type { Database } from "../schema.js";
import { homeOf } from "./homes.js";
import { words } from "./words.js";

const PART_BYTES = 4 * 1024 * 1024;
const REMEMBERED = 5000;
const RECENT_PACKS = 4;

export const commitsOf = ({ commit, aside }: Tip): string[] => (aside ? [commit, aside] : [commit]);
const wordsIn = (text: string) => text.split(" ").filter(Boolean);

function tipsIn(happening: Happening): string[] {
  if (happening.type !== "result") return [];
  const { result } = happening;
  return "tip" in result ? commitsOf(result.tip) : "work" in result ? commitsOf(result.work.tip) : [];
}

/** The commits of the base branch that an item builds on. They come from the forge. */
function basesOf(state: ItemState, happenings: Happening[]): string[] {
  const { toMerge } = state.branch;
  const branchInfo = state.branch.info;
  const last = happenings.at(-1);
  if (last?.type === "result" && last.result.type === "placed") return [last.result.branchInfo.baseCommit];
  return [branchInfo?.baseCommit ?? [], toMerge?.isBase ? toMerge.commit : []].flat();
}

export type Commits = ReturnType<typeof carryCommits>;

/** Takes an item's commits from the mirror of one machine to that of another, through the database. */
export function carryCommits(db: Database, machine: string, home: string, env: NodeJS.ProcessEnv) {
  const present = new Set<string>();
  const packsOf = (tx: Database, ref: string) =>
    tx.selectFrom("packs").select(["id", "tips", "bases"]).where("ref", "=", ref).where("part", "=", 0).orderBy("id");

  function remember(repo: string, commits: (string | null)[]): void {
    if (present.size > REMEMBERED) present.clear();
    for (const commit of commits) present.add(`${repo} ${commit}`);
  }

  async function lacking(mirror: Mirror, commits: string[]): Promise<string[]> {
    const { repo } = mirror.site;
    if (!mirror.exists()) present.clear();
    const missing = [];
    for (const commit of new Set(commits)) {
      if (present.has(`${repo} ${commit}`) || (await hasWhole(mirror, commit))) remember(repo, [commit]);
      else missing.push(commit);
    }
    return missing;
  }

  async function availableIn(mirror: Mirror, commits: string[]): Promise<string[]> {
    const missing = await lacking(mirror, commits);
    return [...new Set(commits)].filter((commit) => !missing.includes(commit));
  }

  /** Fetches the refs that should hold the commits, and then any still missing by id, as after a force-push. */
  async function fromForge(mirror: Mirror, commits: string[], refs: string[]): Promise<void> {
    const fetch = async (names: string[]) => fetchRefs(mirror, await mirror.site.remote(), names);
    if ((await lacking(mirror, commits)).length === 0) return;
    remember(mirror.site.repo, await fetch(refs));
    for (const commit of await lacking(mirror, commits))
      await fetch([commit]).catch((error) => error instanceof LoopError || Promise.reject(error));
  }

  async function* bytesOf(ref: string, first: number): AsyncIterable<Buffer> {
    const parts = db.selectFrom("packs").select(["id", "part", "bytes"]).where("ref", "=", ref).orderBy("id").limit(1);
    for (let from = first; ; ) {
      const row = await parts.where("id", ">=", from).executeTakeFirst();
      if (!row || (row.part === 0 && row.id !== first)) return;
      yield row.bytes;
      from = row.id + 1;
    }
  }

  return {
    remember,

    /** Packs the commits that these inputs name. Gives the write that stores them, if any are new. */
    async packFor(state: ItemState, happenings: Happening[], tx = db) {
      const { ref } = state;
      const { tracker } = refOf(ref);
      const named = happenings.flatMap(tipsIn);
      if (named.length === 0 || tracker === "local" || state.arming?.mode === "by-hand") return null;
      const mirror = new Mirror(home, env, {
        item: ref,
        repo: codeRepoOf(state),
        remote: () => Promise.reject(new Error("not fetching")),
      });
      const earlier = (await packsOf(tx, ref).execute()).map(({ tips }) => wordsIn(tips));
      const bases = await availableIn(mirror, basesOf(state, happenings));
      const known = new Set([...bases, ...earlier.flat()]);
      const tips = await availableIn(
        mirror,
        named.filter((commit) => !known.has(commit)),
      );
      if (tips.length === 0) return null;
      const bytes = await pack(mirror, tips, [
        ...bases,
        ...(await availableIn(mirror, earlier.slice(-RECENT_PACKS).flat())),
      ]);
      return async (into: Database) => {
        for (let part = 0; part * PART_BYTES < bytes.length; part++) {
          const piece = bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES);
          const row = { ref, tips: tips.join(" "), bases: bases.join(" "), part, bytes: piece };
          await into.insertInto("packs").values(row).execute();
        }
      };
    },

    /** Brings whichever of `commits` this machine lacks into its mirror. */
    async obtain(site: Site, commits: string[], stateOf: () => Promise<ItemState | null>): Promise<void> {
      const mirror = new Mirror(home, env, site);
      if ((await lacking(mirror, commits)).length === 0) return;
      await exclusively(`${mirror.path} ${site.item}`, async () => {
        const at = await homeOf(db, site.item);
        if (at.pinned && at.machine && at.machine !== machine)
          throw new LoopError("refused", words.staysOn(site.item, at.machine));
        const state = await stateOf();
        if (!state?.branch.info) return;
        const base = `refs/heads/${state.branch.info.base}`;
        for (const { id, tips, bases } of await packsOf(db, site.item).execute()) {
          if ((await lacking(mirror, wordsIn(tips))).length === 0) continue;
          await mirror.ensure();
          await fromForge(mirror, wordsIn(bases), [base]);
          await unpack(mirror, bytesOf(site.item, id));
        }
        const pulled = [site.pullHead?.() ?? []].flat();
        await fromForge(mirror, commits, [base, `refs/heads/${state.branch.info.branch}`, ...pulled]);
      });
    },
  };
}
