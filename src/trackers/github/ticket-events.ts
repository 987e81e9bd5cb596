import { z } from "zod";
import type { TicketEvent } from "../../engine/ports/triggers.js";
import * as replies from "../forge/replies.js";
import type { Repository } from "../forge/repository.js";
import { time } from "../http/fields.js";

const issueEvent = z.object({
  id: z.number(),
  event: z.string(),
  actor: replies.author,
  label: z.object({ name: z.string() }).nullish(),
  assignee: replies.author,
  assigner: replies.author,
  created_at: time,
});

function toEvents({
  id,
  event,
  actor,
  label,
  assignee,
  assigner,
  created_at,
}: z.infer<typeof issueEvent>): TicketEvent[] {
  const common = { id: String(id), added: !event.startsWith("un"), at: created_at };
  if (label && /^(un)?labeled$/.test(event)) return [{ ...common, kind: "label", name: label.name, by: actor }];
  // The `actor` of an assignment is the assignee.
  if (assignee && /^(un)?assigned$/.test(event)) return [{ ...common, kind: "assigned", name: assignee, by: assigner }];
  return [];
}

export const ticketEventsOf = (repo: Repository) => async (number: number) => {
  const events = await repo.list(`/issues/${number}/events`, z.array(issueEvent)).all();
  return events.sort((a, b) => a.id - b.id).flatMap(toEvents);
};
