import type { Comments } from "../../engine/ports/comments.js";
import type { PolledComment } from "../../engine/ports/feed.js";
import type { Ticket } from "../../process/facts.js";
import { tolerate } from "../http/failures.js";
import { editedAt, touchedAt } from "./edits.js";
import type { Project } from "./project.js";
import { withoutQuickActions } from "./quick-actions.js";
import * as replies from "./replies.js";
import { uploadsOf } from "./uploads.js";

/** The two are numbered apart, and have the same API for their notes and labels. */
export type Collection = "issues" | "merge_requests";

export const OLDEST_FIRST = { order_by: "created_at", sort: "asc" };

/** An internal note is hidden from people who can read our answers, so it is never read. A note on the diff is a review. */
export const isComment = ({ system, internal, type }: replies.Note): boolean =>
  !system && !internal && type !== "DiffNote";

/** GitLab finds a note only through its issue or merge request, so the id holds both numbers. */
const toComment = (number: number, note: replies.Note): PolledComment => ({
  id: `${number}/${note.id}`,
  thread: number,
  author: note.author,
  body: note.body,
  at: note.created_at,
  editedAt: touchedAt(note),
});

export const toExactComment = async (project: Project, number: number, note: replies.Note): Promise<PolledComment> => ({
  ...toComment(number, note),
  editedAt: await editedAt(project, note),
});

export async function readTicket(project: Project, collection: Collection, number: number): Promise<Ticket> {
  const read = await project.get(`/${collection}/${number}`, replies.issuable);
  const { title, description: body, author, web_url: url } = read;
  return { title, body, author, url, open: replies.isOpen(read), isPull: collection === "merge_requests" };
}

export function notesOn(project: Project, collection: Collection): Comments {
  const notePath = (id: string) => `/${collection}/${id.replace("/", "/notes/")}`;
  const gone = tolerate(404);

  async function comments(number: number) {
    const notes = await project.list(`/${collection}/${number}/notes`, replies.note, OLDEST_FIRST);
    return notes.filter(isComment).map((note) => toComment(number, note));
  }

  return {
    comments,
    attachment: uploadsOf(project),

    async comment(id) {
      const note = await project.get(notePath(id), replies.note).catch(gone);
      return note && toExactComment(project, Number.parseInt(id, 10), note);
    },

    async postedByUs(number) {
      const { username } = await project.us();
      return (await comments(number)).filter(({ author }) => author === username);
    },

    async post(number, body) {
      const reply = await project.write("POST", `/${collection}/${number}/notes`, { body: withoutQuickActions(body) });
      return toComment(number, project.http.parse(reply, replies.note));
    },

    edit: async (id, body) =>
      (await project.write("PUT", notePath(id), { body: withoutQuickActions(body) }).catch(gone)) !== null,

    async remove(id) {
      await project.write("DELETE", notePath(id)).catch(gone);
    },

    async acknowledge(id) {
      // The same reaction a second time answers 404 too.
      await project.write("POST", `${notePath(id)}/award_emoji`, { name: "eyes" }).catch(gone);
    },

    async setLabel(number, label, ours) {
      const remove_labels = ours.filter((name) => name !== label).join();
      await project.write("PUT", `/${collection}/${number}`, { add_labels: label ?? "", remove_labels });
    },
  };
}
