import { z } from "zod";
import { Refusal } from "../http/failures.js";
import * as replies from "./replies.js";
import type { Team } from "./team.js";

const LABELS = `query Labels($name: String!, $after: String) {
  result: issueLabels(filter: { name: { eqIgnoreCase: $name } }, after: $after) { nodes { id team { id } } ${replies.PAGE_INFO} }
}`;
const CREATE = `mutation CreateLabel($input: IssueLabelCreateInput!) {
  result: issueLabelCreate(input: $input) { issueLabel { id } }
}`;

const withId = z.object({ id: z.string() });

/** The label of that name that the team can use: its own, its parent's or the workspace's. It is created if there is none. */
async function labelId(team: Team, name: string): Promise<string> {
  const { id: teamId, parent } = await team.details();
  async function find() {
    const labels = await team.list(LABELS, { name }, replies.pageOf(withId.extend({ team: withId.nullable() })));
    // A sub-team has its own copy of a label that it inherits, and the original is listed too.
    const own = labels.find(({ team: owner }) => owner?.id === teamId);
    return (own ?? labels.find(({ team: owner }) => !owner || owner.id === parent?.id))?.id;
  }
  try {
    const created = z.object({ issueLabel: withId });
    return (await find()) ?? (await team.ask(CREATE, { input: { name, teamId } }, created)).issueLabel.id;
  } catch (error) {
    // Another ticket may have needed it at the same moment.
    const id = error instanceof Refusal && (await find());
    if (!id) throw error;
    return id;
  }
}

export async function setLabel(team: Team, number: number, label: string | null, ours: string[]): Promise<void> {
  const issue = await team.issue(number);
  const having = (names: string[]) =>
    issue.labels.filter(({ name }) => names.some((each) => each.toLowerCase() === name.toLowerCase()));
  const removedLabelIds = having(ours.filter((name) => name !== label)).map(({ id }) => id);
  const addedLabelIds = label && having([label]).length === 0 ? [await labelId(team, label)] : [];
  if (addedLabelIds.length + removedLabelIds.length > 0) await team.update(issue, { addedLabelIds, removedLabelIds });
}
