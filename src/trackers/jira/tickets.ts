import { LoopError } from "../../errors.js";
import type { Ticket } from "../../process/facts.js";
import { tolerate } from "../http/failures.js";
import { type Changes, updateOf } from "../keyed/poll.js";
import { named } from "../keyed/statuses.js";
import { words } from "../keyed/words.js";
import { linkTo } from "./attachments.js";
import { commentsSince } from "./comments.js";
import { fromAdf } from "./from-adf.js";
import type { Project } from "./project.js";
import * as replies from "./replies.js";

export async function readTicket(project: Project, number: number): Promise<Ticket> {
  const { key, fields, properties } = await project.issue(number);
  const isOurs = fields.creator?.id === (await project.us()).id;
  const { markers } = replies.ourProperty.parse(isOurs && properties?.[replies.PROPERTY]);
  return {
    title: fields.summary,
    body: markers + fromAdf(fields.description),
    author: project.names.note(fields.creator),
    url: `${project.site}/browse/${key}`,
    open: !fields.status.closes,
    isPull: false,
    attachments: fields.attachment.map((upload) => linkTo(project, upload)),
  };
}

/** A status cannot be set. An issue takes one of the transitions that its workflow offers where it stands. */
export async function moveTicket(project: Project, number: number, status: string): Promise<void> {
  const { key, fields } = await project.issue(number);
  if (fields.status.closes || named([fields.status], status)) return;
  const path = `${project.path(number)}/transitions`;
  const { transitions } = await project.http.json("GET", path, replies.transitions);
  const offered = transitions.map(({ id, to }) => ({ id, name: to.name }));
  const id = named(offered, status)?.id;
  const names = offered.map(({ name }) => name);
  if (!id) throw new LoopError("refused", words.cannotMove(key, status, names));
  await project.change("POST", path, { transition: { id } });
}

export const changesIn = (project: Project): Changes => ({
  // Atlassian says that a search lags by seconds, and at times by minutes.
  lagMs: 600_000,

  list: async (since) => (await project.changedSince(since)).map(({ number, at }) => updateOf(number, at)),

  async read(number, since) {
    const gone = tolerate(404, 410);
    const issue = await project.issue(number).catch(gone);
    const comments = issue && (await commentsSince(project, number, since).catch(gone));
    if (!issue || !comments) return null;
    const { updated: at, created: openedAt, labels, assignee, status } = issue.fields;
    const assignees = assignee ? [assignee.id] : [];
    return { ticket: { number, isPull: false, open: !status.closes, at, openedAt, labels, assignees }, comments };
  },
});
