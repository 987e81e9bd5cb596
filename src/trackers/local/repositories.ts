import { basename, join } from "node:path";
import { expandHome } from "../../config/operator.js";
import { numberedFolders, specFolders } from "../../config/spec-folders.js";
import type { LocalRepositories } from "../../engine/operations/deps.js";
import { LoopError } from "../../errors.js";
import { formatRef } from "../../process/ref.js";
import { packed } from "../../store/rows.js";
import type { Database } from "../../store/schema.js";
import { askGit } from "./git.js";
import { words } from "./words.js";

/** Finds the repository that a folder is in, and files tickets on it. The first ticket gives it its name. */
export function createLocalRepositories(
  db: Database,
  env: NodeJS.ProcessEnv,
  repoOfUrl: LocalRepositories["repoOfUrl"],
  machine = "",
): LocalRepositories {
  async function rootOf(dir: string): Promise<string> {
    const root = await askGit(env, dir, "rev-parse", "--show-toplevel");
    if (!root) throw new LoopError("misuse", words.notRepository(dir));
    return root;
  }

  const nameAt = async (tx: Database, path: string) =>
    (
      await tx
        .selectFrom("local_repos")
        .select("name")
        .where("path", "=", path)
        .where("machine", "=", machine)
        .executeTakeFirst()
    )?.name ?? null;

  /** Two repositories in folders of one name are told apart by a number. */
  async function register(tx: Database, path: string): Promise<string> {
    const base = `local:${basename(path)
      .replace(/[^\p{L}\p{N}._-]+/gu, "-")
      .slice(0, 40)}`;
    for (let count = 1; ; count++) {
      const name = count > 1 ? `${base}-${count}` : base;
      const added = await tx
        .insertInto("local_repos")
        .values({ name, path, machine })
        .onConflict((conflict) => conflict.doNothing())
        .returning("name")
        .executeTakeFirst();
      if (added) return name;
    }
  }

  return {
    repoOfUrl,
    async locate(dir) {
      const root = await rootOf(dir);
      const [origin, common] = await Promise.all([
        askGit(env, root, "config", "remote.origin.url"),
        askGit(env, root, "rev-parse", "--path-format=absolute", "--git-common-dir"),
      ]);
      // A linked worktree knows the tickets of its main one.
      const local = (await nameAt(db, root)) ?? (await nameAt(db, common?.replace(/\/\.git$/, "") ?? root));
      return { local, forge: (origin && repoOfUrl(origin)?.repo) || null };
    },
    async file({ dir, title, body }, source) {
      const root = await rootOf(expandHome(dir, env));
      const taken = numberedFolders(join(root, specFolders(root).specDir), "issue-");
      return db.transaction().execute(async (tx) => {
        const repo = (await nameAt(tx, root)) ?? (await register(tx, root));
        const filed =
          source &&
          (await tx.selectFrom("local_tickets").select("number").where("source", "=", source).executeTakeFirst());
        if (filed) return formatRef(repo, filed.number);
        const last = await tx
          .selectFrom("local_tickets")
          .select("number")
          .where("repo", "=", repo)
          .orderBy("number", "desc")
          .limit(1)
          .executeTakeFirst();
        const number = Math.max(last?.number ?? 0, taken.at(-1) ?? 0) + 1;
        await tx
          .insertInto("local_tickets")
          .values({ repo, number, title: packed(title), text: packed(body), labels: "[]", source })
          .execute();
        return formatRef(repo, number);
      });
    },
    repos: () =>
      db
        .selectFrom("local_repos")
        .select(["name as repo", "path"])
        .where("machine", "=", machine)
        .orderBy("name")
        .execute(),
  };
}
