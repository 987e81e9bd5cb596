import type { Loop } from "../loop.js";

/** What arms an item, other than a keyword. */
export type Trigger = "label" | "assigned" | "schedule" | "opened";

/** Who began the walk, and how. The loop is the item's own copy, as it was at that moment. */
export type Arming = {
  by: string;
  at: string;
  /** The whole comment, when it holds more than the keyword. */
  words: string;
  trigger?: Trigger;
} & (
  | { mode: "agent"; loop: Loop; agent: string | null }
  // A person does the agent's work, in their own checkout at `dir`.
  | { mode: "by-hand"; loop: Loop; dir: string }
  // The graph is disabled, and comments go straight to the agent.
  | { mode: "relay"; loop: null; agent: string | null }
);

/** No authorized person has seen its ticket, so it follows no links, is passed no variables and needs the restricted network. */
export const isSteeredByAnyone = (arming: Arming | null): boolean => arming?.trigger === "opened";
