import type { AgentState } from "../state/agent.js";

/** What an item asks of a person, in a line. */
export const asks = {
  selection: "Choose which phases run",
  goal: "State the goal and its success criteria",
  review: "Say that it is done, or what else is needed",
  approval(files: string[], isLastGate: boolean) {
    const documents = files.map((name) => name.replace(".md", "").replace("-", " ")).join(" and the ");
    return `Approve the ${documents || (isLastGate ? "finished work" : "work so far")}, or request changes`;
  },
  stillNeeded: (needed: string) => `. Still needed: ${needed}`,
  question: "Reply to the agent",
};

/** A gate's description, as it is put to the people who answer it. */
export const gateQuestion = (description: string): string => description.replace(/^A person approves/, "Please review");

/** What an item is doing, in a line. */
export const activities = {
  retrying: (error: string) => `Trying again: ${error}`,
  queued: "Queued: every agent is busy",
  waitingUntil: ({ at, why }: NonNullable<AgentState["retry"]>) =>
    `Waiting until ${at} ${why === "usage-limit" ? "for the agent's usage limit" : "to try the turn again"}`,
  panel: "The reviewers are working",
  turn: "The agent is working",
  run: (command = "the tests") => `Running ${command}`,
  prepare: "Preparing its branch",
  claim: "Driven by hand: waiting for `the-loop graph complete`",
};
