import { z } from "zod";
import type { Tracker } from "../../engine/ports/tracker.js";
import { LoopError } from "../../errors.js";
import type { Ticket } from "../../process/facts.js";
import { Refusal, tolerate } from "../http/failures.js";
import { words } from "../words.js";
import type { Dialect } from "./dialect.js";
import { locateOn } from "./locate.js";
import * as replies from "./replies.js";
import type { Repository } from "./repository.js";
import { triggerSource } from "./triggers.js";

const same = (a: string, b: string | null) => a.toLowerCase() === b?.toLowerCase();

/** A pull request is a ticket here too, so this serves the comments of both. */
export function createTracker(repo: Repository, dialect: Dialect): Tracker {
  const { http } = repo;
  const commentPath = (id: string) => repo.path(`/issues/comments/${encodeURIComponent(id)}`);
  const gone = tolerate(404, 410);
  const triggers = triggerSource(repo, dialect);

  async function ticket(number: number): Promise<Ticket> {
    const reply = await http.send("GET", repo.path(`/issues/${number}`));
    const issue = http.parse(reply, replies.issue);
    if (reply.redirected) {
      const here = `/${(await repo.details()).full_name}/`;
      if (!issue.html_url.includes(here)) throw new LoopError("refused", words.transferred(number, issue.html_url));
    }
    const { title, body, user, html_url, state } = issue;
    const isPull = Boolean(issue.pull_request);
    return {
      title,
      body,
      author: user,
      url: html_url,
      open: state === "open",
      isPull,
      ...replies.attachmentsOf(issue),
    };
  }

  async function comments(thread: number) {
    const all = await repo.list(`/issues/${thread}/comments`, z.array(replies.comment)).all();
    return all.sort((a, b) => a.id - b.id).map(replies.toComment);
  }

  return {
    ticket,
    comments,
    attachment: dialect.attachment,

    ticketAt(link) {
      const [, name = repo.name, number] = /^([\w.-]+\/[\w.-]+)?#(\d+)$/.exec(link) ?? [];
      const url = URL.parse(link);
      const found = number ? { name, number: Number(number) } : url && locateOn(dialect.site, url);
      return found && same(repo.name, found.name) ? found.number : null;
    },

    async comment(id) {
      const reply = await http.json("GET", commentPath(id), replies.comment).catch(gone);
      return (reply && (await dialect.toComments([reply]))[0]) ?? null;
    },

    async postedByUs(thread) {
      const us = await triggers.login();
      return (await comments(thread)).filter((comment) => same(us, comment.author));
    },

    async post(thread, body) {
      // Answers on a ticket that was transferred are never read, so the operator has to hear of it.
      const reply = await http
        .send("POST", repo.path(`/issues/${thread}/comments`), { body: { body } })
        .catch(async (error) => {
          if (error instanceof Refusal && error.status === 404) await ticket(thread);
          throw error;
        });
      if (reply.redirected) await ticket(thread);
      return replies.toComment(http.parse(reply, replies.comment));
    },

    edit: async (id, body) => (await http.send("PATCH", commentPath(id), { body: { body } }).catch(gone)) !== null,

    async remove(id) {
      await http.send("DELETE", commentPath(id)).catch(gone);
    },

    async acknowledge(id) {
      await http.send("POST", `${commentPath(id)}/reactions`, { body: { content: "eyes" } }).catch(gone);
    },

    async setLabel(number, wanted, ours) {
      const present = await repo.list(`/issues/${number}/labels`, z.array(replies.label)).all();
      if (wanted && !present.some((label) => same(label.name, wanted))) await dialect.addLabel(number, wanted);
      for (const label of present) {
        if (same(label.name, wanted) || !ours.some((name) => same(name, label.name))) continue;
        await http.send("DELETE", repo.path(`/issues/${number}/labels/${dialect.labelKey(label)}`)).catch(gone);
      }
    },

    triggers,
  };
}
