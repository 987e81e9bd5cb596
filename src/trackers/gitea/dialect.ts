import { z } from "zod";
import { LoopError } from "../../errors.js";
import type { Dialect } from "../forge/dialect.js";
import * as replies from "../forge/replies.js";
import type { Repository } from "../forge/repository.js";
import { failedStatuses } from "../forge/statuses.js";
import { download, missingUpload } from "../http/download.js";
import { Refusal, tolerate } from "../http/failures.js";
import { words as common } from "../words.js";
import { withJobLogs } from "./job-logs.js";
import { giteaCanRead } from "./people.js";
import { postReviewOn, replyOn, reviewsOf } from "./reviews.js";
import { ticketEventsOf } from "./ticket-events.js";
import { words } from "./words.js";

const UPLOAD = /(?:^|\/)attachments\/([\da-f-]{36})$/;

export function giteaDialect(repo: Repository, site: string): Dialect {
  const { http } = repo;
  const finding = new Map<string, Promise<number>>();

  async function findOrCreate(name: string): Promise<number> {
    const found = (await repo.list("/labels", z.array(replies.label)).all()).find((label) => label.name === name);
    return (found ?? (await http.json("POST", repo.path("/labels"), replies.label, { name, color: "#6e7781" }))).id;
  }

  return {
    site,
    canRead: (login) => giteaCanRead(repo, login),
    lag: 10_000,
    newestCommit: "limit=1&stat=false&verification=false&files=false",
    login: () => http.json("GET", "/user", replies.account),

    async lacks(login, _branch, mayPush) {
      const readsIssues = await http.send("GET", repo.path("/labels?limit=1")).catch(tolerate(403));
      return [...(mayPush ? [] : [common.lacks.push(login, repo.name)]), ...(readsIssues ? [] : [words.noIssueScope])];
    },

    fileUrl: (commit, path) => `${site}/${repo.name}/src/commit/${commit}/${path}`,

    toComments: async (comments) => comments.map(replies.toComment),

    ticketEvents: ticketEventsOf(repo),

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

    // Nothing shows whether a merge is scheduled, but cancelling none answers 404.
    async stopAutoMerge(number) {
      try {
        return (await http.send("DELETE", repo.path(`/pulls/${number}/merge`)).catch(tolerate(404))) !== null;
      } catch (error) {
        if (error instanceof Refusal && error.status === 403)
          throw new LoopError("refused", common.autoMergeStays(number, error.message));
        throw error;
      }
    },

    async attachment(link, maxBytes) {
      const { origin } = new URL(site);
      const url = URL.parse(link, `${site}/`);
      const id = url?.origin === origin && UPLOAD.exec(url.pathname)?.[1];
      if (!id) return null;
      return (
        (await download(http, new URL(`${site}/attachments/${id}`), { maxBytes, signedInAt: origin })) ??
        missingUpload()
      );
    },

    reply: replyOn(repo),
    postReview: postReviewOn(repo),
    maySetStatus: async () => (await repo.details()).permissions?.push ?? false,
    reviews: reviewsOf(repo),
    checks: [withJobLogs(repo, site, failedStatuses(repo))],
    // A job's status is named after the event that ran it.
    plainCheckName: (name) => name.replace(/ \((?:push|pull_request\w*)\)$/, ""),
  };
}
