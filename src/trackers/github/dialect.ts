import { z } from "zod";
import type { Dialect } from "../forge/dialect.js";
import * as replies from "../forge/replies.js";
import type { Repository } from "../forge/repository.js";
import { failedStatuses } from "../forge/statuses.js";
import { Refusal, tolerate } from "../http/failures.js";
import { words as common } from "../words.js";
import { appLacks, tokenLacks } from "./access.js";
import type { Installation } from "./app.js";
import { failedCheckRuns } from "./check-runs.js";
import { withExactEdits } from "./edits.js";
import { graphql } from "./graphql.js";
import { githubCanRead } from "./people.js";
import { postReviewOn, replyOn, reviewsOf } from "./reviews.js";
import { ticketEventsOf } from "./ticket-events.js";
import { uploadsOf } from "./uploads.js";
import { githubSite } from "./urls.js";
import { words } from "./words.js";

const markReady =
  "mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { clientMutationId } }";
const stopAutoMerge =
  "mutation($id: ID!) { disablePullRequestAutoMerge(input: {pullRequestId: $id}) { clientMutationId } }";
const viewer = z.object({ viewer: replies.account });

export function githubDialect(repo: Repository, app: Installation | null): Dialect {
  const { http } = repo;
  const created = new Set<string>();

  return {
    site: githubSite(http.root),
    canRead: githubCanRead(repo),
    lag: 60_000,
    pushChangesEveryPull: true,
    newestCommit: "per_page=1",

    async login() {
      if (app) return app.login();
      // An installation token that was put in the variable, as in Actions, is no user; only GraphQL names it.
      const user = await http.json("GET", "/user", replies.account).catch(tolerate(403));
      return user ?? (await graphql(http, { query: "{ viewer { login } }" }, viewer, words.nameless)).viewer;
    },

    async lacks(login, branch, mayPush) {
      if (app) return appLacks(app.permissions());
      const push = mayPush || login.endsWith("[bot]") ? [] : [common.lacks.push(login, repo.name)];
      return [...push, ...(await tokenLacks(repo, branch))];
    },

    fileUrl: (commit, path) => `${githubSite(http.root)}/${repo.name}/blob/${commit}/${path}`,

    toComments: (comments) => withExactEdits(http, comments),

    ticketEvents: ticketEventsOf(repo),

    async addLabel(number, name) {
      if (!created.has(name)) {
        // 422: it is there already.
        await http.send("POST", repo.path("/labels"), { body: { name, color: "6e7781" } }).catch(tolerate(422));
        created.add(name);
      }
      await http.send("POST", repo.path(`/issues/${number}/labels`), { body: { labels: [name] } });
    },
    labelKey: (label) => encodeURIComponent(label.name),

    toPull(reply) {
      const pull = replies.toPull(reply);
      return pull.fork && reply.head.repo?.owner?.type === "Organization" ? { ...pull, forkIsClosed: true } : pull;
    },
    pullsFrom: (branch) => ({ head: `${repo.name.split("/")[0]}:${branch}` }),

    async createPull(pull) {
      const create = (draft: boolean) => http.json("POST", repo.path("/pulls"), replies.pull, { ...pull, draft });
      try {
        return await create(pull.draft);
      } catch (error) {
        // A plan without drafts has no error code of its own, and any other 422 will simply come again.
        if (pull.draft && error instanceof Refusal && error.status === 422) return create(false);
        throw error;
      }
    },

    async markReady({ draft, node_id: id, number }) {
      if (!draft) return;
      await graphql(http, { query: markReady, variables: { id } }, z.unknown(), (why) => words.stillDraft(number, why));
    },

    async stopAutoMerge(number) {
      const { auto_merge, node_id: id } = await http.json("GET", repo.path(`/pulls/${number}`), replies.pull);
      const refused = (why: string) => common.autoMergeStays(number, why);
      if (auto_merge) await graphql(http, { query: stopAutoMerge, variables: { id } }, z.unknown(), refused);
      return Boolean(auto_merge);
    },

    async maySetStatus() {
      // A token does not list its permissions. They are checked before the commit is, and no commit has this name.
      const body = { state: "pending" };
      const probe = repo.http.send("POST", repo.path(`/statuses/${"0".repeat(40)}`), { body }).catch(tolerate(422));
      return (await probe.then(() => true, tolerate(403, 404))) ?? false;
    },

    attachment: uploadsOf(repo),
    reply: replyOn(repo),
    postReview: postReviewOn(repo),
    reviews: reviewsOf(repo),
    checks: [failedCheckRuns(repo), failedStatuses(repo)],
  };
}
