import { z } from "zod";
import { type Forge, STATUS_NAME } from "../../engine/ports/code-host.js";
import type { Tracker } from "../../engine/ports/tracker.js";
import { Refusal, tolerate } from "../http/failures.js";
import { text } from "../http/fields.js";
import type { Dialect } from "./dialect.js";
import { readPull } from "./read-pull.js";
import * as replies from "./replies.js";
import type { Repository } from "./repository.js";
import { hasOurStatus } from "./statuses.js";
import { fitTitle } from "./titles.js";
import { watchPull } from "./watch-pull.js";

const escaped = (path: string) => path.split("/").map(encodeURIComponent).join("/");

const contents = z.object({ content: text });

export function createForge(repo: Repository, dialect: Dialect, tracker: Tracker): Forge {
  const { http } = repo;

  const openPulls = async (query = {}) =>
    (await repo.list("/pulls", z.array(replies.pull), { state: "open", ...query }).all()).map(dialect.toPull);

  const findPull = async (branch: string) =>
    (await openPulls(dialect.pullsFrom(branch))).find((pull) => pull.branch === branch && pull.fork === null);

  return {
    comments: tracker,
    asTicket: tracker.ticket,
    headRef: (number) => `refs/pull/${number}/head`,
    watchPull: (number, cursor) =>
      watchPull({ ...dialect, readPull: (last) => readPull(repo, dialect, number, last) }, number, cursor),
    pull: async (number) => dialect.toPull(await http.json("GET", repo.path(`/pulls/${number}`), replies.pull)),

    reviews: async (number) => (await dialect.reviews(number, []))?.whole() ?? [],
    reply: dialect.reply,
    postReview: dialect.postReview,
    stopAutoMerge: dialect.stopAutoMerge,

    async setStatus(commit, status) {
      await http.send("POST", repo.path(`/statuses/${commit}`), { body: { ...status, context: STATUS_NAME } });
    },
    maySetStatus: dialect.maySetStatus,
    hasStatus: (commit) => hasOurStatus(repo, commit),
    openPulls: () => openPulls(),

    async file(path) {
      const file = await http.json("GET", repo.path(`/contents/${escaped(path)}`), contents).catch(tolerate(404));
      return file?.content ? Buffer.from(file.content, "base64").toString() : null;
    },

    async failingOn(ref, names) {
      const plain = (name: string) => dialect.plainCheckName?.(name) ?? name;
      const failing = new Set<string>();
      for (const read of dialect.checks) {
        const reading = await read(encodeURIComponent(ref), []).catch(tolerate(403, 404, 422));
        for (const name of reading?.names ?? []) failing.add(plain(name));
      }
      return names.filter((name) => failing.has(plain(name)));
    },

    async openPull({ branch, title, ...rest }) {
      // The search names the owner, who may have changed.
      await repo.details();
      const open = await findPull(branch);
      if (open) return open;
      try {
        return dialect.toPull(await dialect.createPull({ ...rest, head: branch, title: fitTitle(title) }));
      } catch (error) {
        const landedMeanwhile = error instanceof Refusal && (await findPull(branch));
        if (landedMeanwhile) return landedMeanwhile;
        throw error;
      }
    },

    async finishPull(number, { title, body }) {
      const text = { title: fitTitle(title), body };
      await dialect.markReady(await http.json("PATCH", repo.path(`/pulls/${number}`), replies.pull, text));
    },

    canRead: dialect.canRead,
    fileUrl: (commit, path) => dialect.fileUrl(commit, escaped(path)),
  };
}
