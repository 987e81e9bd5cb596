import type { Comments } from "../../engine/ports/comments.js";
import type { PolledComment } from "../../engine/ports/feed.js";
import { tolerate } from "../http/failures.js";
import { splitMarkers } from "../keyed/markers.js";
import { linkTo, mediaIn, shownIn, uploadsOf } from "./attachments.js";
import { fromAdf } from "./from-adf.js";
import type { Project } from "./project.js";
import * as replies from "./replies.js";
import { toAdf } from "./to-adf.js";

/** The most ids that one request for properties takes. */
const MOST_IDS = 1000;

/** A text as Jira takes it. Its markers would show, so they go in a property. */
export function written({ names }: Project, body: string) {
  const { markers, text } = splitMarkers(body);
  return { body: toAdf(names.shownIn(text)), properties: [{ key: replies.PROPERTY, value: { markers } }] };
}

/** A restricted comment is hidden from people who can read our answers, so it is never read. */
const isForAll = ({ visibility, jsdPublic }: replies.Comment) => !visibility && jsdPublic;

/** Jira finds a comment only through its issue, so the id holds both numbers. */
const toComment = (project: Project, number: number, comment: replies.Comment, markers = ""): PolledComment => ({
  id: `${number}/${comment.id}`,
  thread: number,
  author: project.names.note(comment.author),
  body: markers + fromAdf(comment.body),
  at: comment.created,
  editedAt: comment.updated > comment.created ? comment.updated : null,
});

/** By id, for the comments of our own account. Anybody can give a comment of theirs any property. */
async function markersOf(project: Project, comments: replies.Comment[]): Promise<Map<string, string>> {
  const us = await project.us();
  const ours = comments.filter(({ author }) => author?.id === us.id).map(({ id }) => Number(id));
  const markers = new Map<string, string>();
  while (ours.length > 0) {
    const ids = ours.splice(0, MOST_IDS);
    const { values, isLast } = await project.ask("/comment/list?expand=properties", { ids }, replies.commentProperties);
    for (const { id, properties } of values) {
      markers.set(id, replies.ourProperty.parse(properties.find(({ key }) => key === replies.PROPERTY)?.value).markers);
    }
    // The reply is a page, but the request takes no offset. The rest is asked for by its ids.
    if (!isLast && values.length > 0) ours.push(...ids.filter((id) => !markers.has(String(id))));
  }
  return markers;
}

async function completed(project: Project, number: number, all: replies.Comment[]): Promise<PolledComment[]> {
  const comments = all.filter(isForAll);
  const markers = await markersOf(project, comments);
  const hasMedia = comments.some((comment) => mediaIn(comment).length > 0);
  const uploads = hasMedia ? (await project.issue(number)).fields.attachment : [];
  const us = await project.us();
  // One of ours that was deleted meanwhile has no markers, and must not pass for a person's.
  const present = comments.filter(({ id, author }) => author?.id !== us.id || markers.has(id));
  return present.map((comment) => {
    const attachments = shownIn(comment, uploads).map((upload) => linkTo(project, upload));
    const read = toComment(project, number, comment, markers.get(comment.id));
    return attachments.length > 0 ? { ...read, attachments } : read;
  });
}

/** Oldest first. `since` is in milliseconds. */
export async function commentsSince(project: Project, number: number, since = 0): Promise<PolledComment[]> {
  const isOlder = ({ created }: replies.Comment) => Date.parse(created) < since;
  const paging = { query: { orderBy: "-created" }, isLast: isOlder };
  const newest = await project.list(`${project.path(number)}/comment`, "comments", replies.comment, paging);
  return completed(project, number, newest.filter((comment) => !isOlder(comment)).reverse());
}

/** A label cannot hold a space. */
const spelt = (label: string) => label.replace(/\s/g, "_");

export function commentsOn(project: Project): Comments {
  const { http } = project;
  const numberIn = (id: string) => Number.parseInt(id, 10);
  const pathOf = (id: string) => `${project.path(numberIn(id))}/comment/${id.split("/")[1]}`;
  const gone = tolerate(404);

  return {
    comments: (number) => commentsSince(project, number),
    attachment: uploadsOf(project),

    async comment(id) {
      const found = await http.json("GET", pathOf(id), replies.comment).catch(gone);
      return (found && (await completed(project, numberIn(id), [found]))[0]) ?? null;
    },

    async postedByUs(number) {
      const us = await project.us();
      return (await commentsSince(project, number)).filter(({ author }) => author === us.id);
    },

    async post(number, body) {
      const posted = await http.json(
        "POST",
        `${project.path(number)}/comment`,
        replies.comment,
        written(project, body),
      );
      return toComment(project, number, posted, splitMarkers(body).markers);
    },

    async edit(id, body) {
      const put = (query: string) => http.send("PUT", pathOf(id) + query, { body: written(project, body) });
      // Every watcher is told of each edit unless we ask otherwise, and Jira may refuse that to all but an admin.
      const edited = put("?notifyUsers=false")
        .catch(tolerate(400, 403))
        .then((reply) => reply ?? put(""));
      return (await edited.catch(gone)) !== null;
    },

    async remove(id) {
      await http.send("DELETE", pathOf(id)).catch(gone);
    },

    // Jira's API has no reactions.
    async acknowledge() {},

    async setLabel(number, label, ours) {
      const removed = ours.filter((name) => name !== label).map((name) => ({ remove: spelt(name) }));
      const labels = [...removed, ...(label ? [{ add: spelt(label) }] : [])];
      await project.change("PUT", project.path(number), { update: { labels } });
    },
  };
}
