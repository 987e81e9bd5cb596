import { z } from "zod";
import type { TicketEvent, TriggerSource } from "../../engine/ports/triggers.js";
import { LoopError } from "../../errors.js";
import { named } from "../keyed/statuses.js";
import { written } from "./comments.js";
import type { Project } from "./project.js";
import * as replies from "./replies.js";
import { readTicket } from "./tickets.js";
import { words } from "./words.js";

type Step = Pick<TicketEvent, "kind" | "name" | "added">;

const LONGEST_SUMMARY = 255;

/** A change lists all the labels from before it and from after it, with spaces between them. */
function stepsIn({ field, ...item }: z.infer<typeof replies.change>["items"][number]): Step[] {
  if (field !== "labels" && field !== "assignee") return [];
  const kind = field === "labels" ? "label" : "assigned";
  const sides = field === "labels" ? [item.fromString, item.toString] : [item.from, item.to];
  const [before = [], after = []] = sides.map((side) => side?.split(" ").filter(Boolean));
  return [
    ...before.filter((name) => !after.includes(name)).map((name): Step => ({ kind, name, added: false })),
    ...after.filter((name) => !before.includes(name)).map((name): Step => ({ kind, name, added: true })),
  ];
}

async function eventsOf(project: Project, number: number): Promise<TicketEvent[]> {
  // The issue is read first, so that whatever was done to it since its creation is in the changelog.
  const { fields } = await project.issue(number);
  const changes = await project.list(`${project.path(number)}/changelog`, "values", replies.change);
  const dated = (id: string, by: string | null, at: string) => (step: Step) => {
    return { ...step, id: `${number}/${id}/${step.kind}/${step.name}`, by, at };
  };
  const logged = changes.flatMap(({ id, author, created, items }) =>
    items.flatMap(stepsIn).map(dated(id, project.names.note(author), created)),
  );
  // What the issue was created with is in no changelog.
  const present: Step[] = [
    ...fields.labels.map((name): Step => ({ kind: "label", name, added: true })),
    ...(fields.assignee ? [{ kind: "assigned", name: fields.assignee.id, added: true } as const] : []),
  ];
  const fromTheStart = present.filter(
    (step) => !logged.some(({ kind, name }) => kind === step.kind && name === step.name),
  );
  return [...fromTheStart.map(dated("created", project.names.note(fields.creator), fields.created)), ...logged];
}

async function issueTypeOf(project: Project): Promise<{ id: string }> {
  const type = z.object({ id: z.string(), name: z.string(), subtask: z.boolean() });
  const all = await project.list(`/issue/createmeta/${project.key}/issuetypes`, "issueTypes", type);
  const types = all.filter(({ subtask }) => !subtask);
  const wanted = project.settings()?.issueType ?? "Task";
  const id = named(types, wanted)?.id;
  const names = types.map(({ name }) => name);
  if (!id) throw new LoopError("refused", words.noIssueType(wanted, names));
  return { id };
}

export const triggersOf = (project: Project): TriggerSource => ({
  login: async () => (await project.us()).id,

  events: (number) => eventsOf(project, number),

  async file({ title, body }) {
    const { body: description, properties } = written(project, body);
    const summary = title.replace(/\s+/g, " ").slice(0, LONGEST_SUMMARY);
    const fields = { project: { key: project.key }, issuetype: await issueTypeOf(project), summary, description };
    const { key } = await project.http.json("POST", "/issue", z.object({ key: z.string() }), { fields, properties });
    return Number(key.split("-").at(-1));
  },

  async filedByUs(since) {
    const found = await project.changedSince(Date.parse(since), "creator = currentUser()");
    return Promise.all(found.map(async ({ number }) => ({ number, body: (await readTicket(project, number)).body })));
  },
});
