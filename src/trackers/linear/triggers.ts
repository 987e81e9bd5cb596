import { z } from "zod";
import type { TicketEvent, TriggerSource } from "../../engine/ports/triggers.js";
import { text } from "../http/fields.js";
import * as replies from "./replies.js";
import type { Team } from "./team.js";

const HISTORY = `query History($id: String!, $after: String) {
  result: issue(id: $id) { history(first: 20, after: $after) { nodes ${replies.CHANGE} ${replies.PAGE_INFO} } }
}`;
const FILE = "mutation File($input: IssueCreateInput!) { result: issueCreate(input: $input) { issue { number } } }";
const FILED = `query Filed($filter: IssueFilter!, $after: String) {
  result: issues(filter: $filter, after: $after) { nodes { number description } ${replies.PAGE_INFO} }
}`;

function eventsIn(change: z.infer<typeof replies.change>, by: string | null): TicketEvent[] {
  const { id, updatedAt: at, addedLabels, removedLabels, fromAssigneeId, toAssigneeId } = change;
  const event = (kind: TicketEvent["kind"], added: boolean, name: string | null) =>
    name ? [{ id: `${id}/${kind}/${name}`, kind, name, added, by, at }] : [];
  return [
    ...(removedLabels ?? []).flatMap(({ name }) => event("label", false, name)),
    ...(addedLabels ?? []).flatMap(({ name }) => event("label", true, name)),
    ...event("assigned", false, fromAssigneeId),
    ...event("assigned", true, toAssigneeId),
  ];
}

export const triggersOf = (team: Team): TriggerSource => ({
  login: async () => (await team.us()).id,

  // The history leaves out an issue's first three minutes. Anybody may have labelled it then, so that is no event.
  async events(number) {
    const page = z.object({ history: replies.pageOf(replies.change) }).transform(({ history }) => history);
    const changes = await team.list(HISTORY, { id: team.keyOf(number) }, page);
    return changes
      .flatMap((change) => eventsIn(change, team.names.note(change.actor)))
      .sort((a, b) => a.at.localeCompare(b.at));
  },

  async file({ title, body }) {
    const input = { teamId: (await team.details()).id, title, description: team.written(body) };
    return (await team.ask(FILE, { input }, z.object({ issue: z.object({ number: z.number() }) }))).issue.number;
  },

  async filedByUs(since) {
    const us = await team.us();
    const filter = { team: team.filter, creator: { id: { eq: us.id } }, updatedAt: { gte: since } };
    const issues = await team.list(
      FILED,
      { filter },
      replies.pageOf(z.object({ number: z.number(), description: text })),
    );
    return Promise.all(
      issues.map(async ({ number, description }) => ({ number, body: await team.read(description, us) })),
    );
  },
});
