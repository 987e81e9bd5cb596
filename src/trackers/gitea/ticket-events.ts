import { z } from "zod";
import type { TicketEvent } from "../../engine/ports/triggers.js";
import * as replies from "../forge/replies.js";
import type { Repository } from "../forge/repository.js";
import { text, time } from "../http/fields.js";

const entry = z.object({
  id: z.number(),
  type: z.string(),
  user: replies.author,
  // Of a label: "1" if it was put on, and empty if it was taken off.
  body: text,
  label: replies.label.nullish(),
  assignee: replies.author,
  removed_assignee: z.boolean().nullish(),
  created_at: time,
});

function toEvents({ id, type, user, body, label, assignee, ...rest }: z.infer<typeof entry>): TicketEvent[] {
  const common = { id: String(id), by: user, at: rest.created_at };
  if (type === "label" && label) return [{ ...common, kind: "label", name: label.name, added: body === "1" }];
  if (type === "assignees" && assignee)
    return [{ ...common, kind: "assigned", name: assignee, added: !rest.removed_assignee }];
  return [];
}

/** A page of the timeline gives its own length as the total, so the whole is asked for at once. */
export const ticketEventsOf = (repo: Repository) => async (number: number) => {
  const timeline = await repo.http.json("GET", repo.path(`/issues/${number}/timeline`), z.array(entry).nullable());
  return (timeline ?? []).sort((a, b) => a.id - b.id).flatMap(toEvents);
};
