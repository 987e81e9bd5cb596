import { z } from "zod";
import type { TicketEvent, TriggerSource } from "../../engine/ports/triggers.js";
import { time } from "../http/fields.js";
import { OLDEST_FIRST } from "./notes.js";
import type { Project } from "./project.js";
import { withoutQuickActions } from "./quick-actions.js";
import * as replies from "./replies.js";

const labelEvent = z.object({
  id: z.number(),
  user: replies.author,
  // Null once the label is deleted.
  label: z.object({ name: z.string() }).nullish(),
  action: z.string(),
  created_at: time,
});

/** An assignment is recorded only in a system note, such as "assigned to @alice and @bob and unassigned @carol". */
function assignmentsIn({ id, system, body, author: by, created_at: at }: replies.Note): TicketEvent[] {
  if (!system || !/^(assigned to|unassigned) @/.test(body)) return [];
  return body.split(/(?=unassigned @)/).flatMap((part) =>
    (part.match(/(?<=@)[\w.-]+/g) ?? []).map((name) => {
      return { id: `note-${id}-${name}`, kind: "assigned", name, added: part.startsWith("assigned"), by, at };
    }),
  );
}

export const triggersOf = (project: Project): TriggerSource => ({
  login: async () => (await project.us()).username,

  async events(number) {
    const labelled = await project.list(`/issues/${number}/resource_label_events`, labelEvent);
    const notes = await project.list(`/issues/${number}/notes`, replies.note, OLDEST_FIRST);
    const labels = labelled.flatMap(({ id, user: by, label, action, created_at: at }): TicketEvent[] =>
      label ? [{ id: `label-${id}`, kind: "label", name: label.name, added: action === "add", by, at }] : [],
    );
    return [...labels, ...notes.flatMap(assignmentsIn)].sort((a, b) => a.at.localeCompare(b.at));
  },

  async file({ title, body }) {
    const reply = await project.write("POST", "/issues", { title, description: withoutQuickActions(body) });
    return project.http.parse(reply, replies.issuable).iid;
  },

  async filedByUs(since) {
    const query = { state: "all", author_id: String((await project.us()).id), updated_after: since };
    const issues = await project.list("/issues", replies.issuable, query);
    return issues.map(({ iid, description }) => ({ number: iid, body: description }));
  },
});
