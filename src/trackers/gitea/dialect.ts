import { z } from "zod";
import type { Dialect } from "../forge/dialect.js";
import { tolerate } from "../forge/failures.js";
import * as replies from "../forge/replies.js";
import type { Repository } from "../forge/repository.js";
import { failedStatuses } from "../forge/statuses.js";
import { words as common } from "../words.js";
import { reviewsOf } from "./reviews.js";
import { words } from "./words.js";

export function giteaDialect(repo: Repository, site: string): Dialect {
  const { http } = repo;
  const finding = new Map<string, Promise<number>>();

  async function findOrCreate(name: string): Promise<number> {
    const found = (await repo.list("/labels", z.array(replies.label)).all()).find((label) => label.name === name);
    return (found ?? (await http.json("POST", repo.path("/labels"), replies.label, { name, color: "#6e7781" }))).id;
  }

  return {
    lag: 10_000,
    newestCommit: "limit=1&stat=false&verification=false&files=false",
    login: () => http.json("GET", "/user", replies.account),

    async lacks(login, _branch, mayPush) {
      const readsIssues = await http.send("GET", repo.path("/labels?limit=1")).catch(tolerate(403));
      return [...(mayPush ? [] : [common.lacks.push(login, repo.name)]), ...(readsIssues ? [] : [words.noIssueScope])];
    },

    fileUrl: (commit, path) => `${site}/${repo.name}/src/commit/${commit}/${path}`,

    toComments: async (comments) => comments.map(replies.toComment),

    async addLabel(number, name) {
      // Gitea allows two labels of one name, so items that need it at once share one creation.
      const id = finding.get(name) ?? findOrCreate(name).finally(() => finding.delete(name));
      finding.set(name, id);
      await http.send("POST", repo.path(`/issues/${number}/labels`), { body: { labels: [await id] } });
    },
    labelKey: (label) => String(label.id),

    toPull: (reply) => ({
      ...replies.toPull(reply),
      // Once the branch is deleted, `ref` becomes refs/pull/N/head.
      branch: reply.head.label || reply.head.ref,
      draft: reply.draft ?? /^(WIP:|\[WIP\])/i.test(reply.title),
    }),
    pullsFrom: () => ({}),

    createPull: ({ draft, title, ...pull }) =>
      http.json("POST", repo.path("/pulls"), replies.pull, { ...pull, title: draft ? `WIP: ${title}` : title }),
    // A draft is only its title's prefix, which the new title has replaced.
    async markReady() {},

    reviews: reviewsOf(repo),
    checks: [failedStatuses(repo)],
  };
}
