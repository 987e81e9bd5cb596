import type { Source } from "../../engine/ports/source.js";
import { LoopError } from "../../errors.js";
import type { Database } from "../../store/schema.js";
import { askGit } from "./git.js";
import { localTracker } from "./tracker.js";
import { words } from "./words.js";

/** Any git repository on this machine. */
export function localSource(db: Database, env: NodeJS.ProcessEnv, repo: string, machine = ""): Source {
  async function path(): Promise<string> {
    const row = await db
      .selectFrom("local_repos")
      .select("path")
      .where("name", "=", repo)
      .where("machine", "=", machine)
      .executeTakeFirst();
    if (!row) throw new LoopError("unknown", words.unknownRepository(repo));
    return row.path;
  }

  return {
    tracker: localTracker(db, repo),
    feed: null,
    codeHost: {
      async defaultBranch() {
        const dir = await path();
        const head = await askGit(env, dir, "symbolic-ref", "--quiet", "HEAD");
        if (!head) throw new LoopError("refused", words.noBranch(dir));
        return head.replace(/^refs\/heads\//, "");
      },
      remote: async () => ({ url: await path() }),
      forge: null,
    },
  };
}
