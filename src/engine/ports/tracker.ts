import type { Ticket } from "../../process/facts.js";
import type { Comments } from "./comments.js";
import type { TriggerSource } from "./triggers.js";

/** Where the tickets of one repository or project live, with their comments. */
export interface Tracker extends Comments {
  ticket(number: number): Promise<Ticket>;
  /** The ticket of this source that a link, or a name such as `#12`, points to. It need not exist. */
  ticketAt(link: string): number | null;
  /** Moves the ticket to the status that the config gives this phase, if it gives one. */
  showPhase?(number: number, phase: string): Promise<void>;
  /** Moves the ticket to done. Only a tracker that holds no code has this, since it cannot see a merge. */
  finish?(number: number): Promise<void>;
  /** The local tracker has none. */
  triggers: TriggerSource | null;
}
