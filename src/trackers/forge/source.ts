import type { Source } from "../../engine/ports/source.js";
import { words } from "../words.js";
import type { Dialect } from "./dialect.js";
import { createForge } from "./forge.js";
import { poll } from "./poll.js";
import type { Repository } from "./repository.js";
import { createTracker } from "./tracker.js";

/** What the forges with this shape of API do alike; `dialect` has the rest. */
export function createSource(repo: Repository, dialect: Dialect): Source {
  const { http } = repo;
  const tracker = createTracker(repo, dialect);
  return {
    tracker,

    codeHost: {
      defaultBranch: async () => (await repo.details()).default_branch,

      async remote() {
        // Asking first proves the token, and replaces one that was revoked early.
        const { clone_url } = await repo.details();
        return { url: clone_url, authorization: `Basic ${btoa(`x-access-token:${await http.credential.token()}`)}` };
      },

      forge: createForge(repo, dialect, tracker),
    },

    feed: {
      poll: (cursor, startedAt) => poll(repo, dialect, cursor, startedAt),

      async access() {
        const details = await repo.details();
        const login = await dialect.login();
        const lacks = await dialect.lacks(login, details.default_branch, details.permissions?.push ?? true);
        if (details.archived) lacks.push(words.lacks.archived(repo.name));
        if (details.has_issues === false) lacks.push(words.lacks.issues(repo.name));
        return { login, lacks };
      },

      quota: () => http.allowance.quota,
      clockAhead: () => http.skew,
    },
  };
}
