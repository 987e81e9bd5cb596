import { LoopError } from "../../errors.js";
import type { Ticket } from "../../process/facts.js";
import { named } from "../keyed/statuses.js";
import { words } from "../keyed/words.js";
import type { Team } from "./team.js";

export async function readTicket(team: Team, number: number): Promise<Ticket> {
  const { title, description, creator, url, open } = await team.issue(number);
  return {
    title,
    body: await team.read(description, creator),
    author: team.names.note(creator),
    url,
    open,
    isPull: false,
  };
}

export async function moveTicket(team: Team, number: number, status: string): Promise<void> {
  const issue = await team.issue(number);
  if (!issue.open || named([issue.state], status)) return;
  const { states } = await team.details();
  const stateId = named(states, status)?.id;
  const names = states.map(({ name }) => name);
  if (!stateId) throw new LoopError("refused", words.cannotMove(issue.identifier, status, names));
  await team.update(issue, { stateId });
}
