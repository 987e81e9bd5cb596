import type { Loop } from "../loop.js";

/** Who began the walk, and how. The loop is the item's own copy, as it was at that moment. */
export type Arming = {
  by: string;
  at: string;
  /** The whole comment, when it holds more than the keyword. */
  words: string;
} & (
  | { mode: "agent"; loop: Loop; agent: string | null }
  // A person does the agent's work, in their own checkout at `dir`.
  | { mode: "by-hand"; loop: Loop; dir: string }
  // The graph is disabled, and comments go straight to the agent.
  | { mode: "relay"; loop: null; agent: string | null }
);
