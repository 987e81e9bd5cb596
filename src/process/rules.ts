import type { Keywords } from "../reading/commands.js";
import type { Loop } from "./loop.js";

/** The operator's settings that bear on a walk. */
export interface Rules {
  /** The loops that can be armed now. An item that is under way has a copy of its own. */
  loops: Loop[];
  graphEnabled: boolean;
  /** Logins and teams. */
  authorizedUsers: string[];
  /** The members of those teams. */
  members?: string[];
  /** Each list is one person's logins. */
  samePerson?: string[][];
  /** Of the control commands, and of each loop's command. */
  keywords: Keywords;
  agents: { default: string; critic: string | null; stages: Record<string, string> };
  /** The names of the configured notifiers. */
  destinations: string[];
}

export const everyoneAuthorized = ({ authorizedUsers, members = [] }: Rules): string[] => [
  ...authorizedUsers,
  ...members,
];
