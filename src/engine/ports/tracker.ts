import type { Ticket } from "../../process/facts.js";
import type { CodeHost, Forge as Pulls } from "./code-host.js";
import type { Comments } from "./comments.js";
import type { Feed } from "./feed.js";
import type { TriggerSource } from "./triggers.js";

/** Where the tickets of one repository or project live, with their comments. */
export interface TrackerPort extends Comments {
  ticket(number: number): Promise<Ticket>;
  /** The ticket of this source that a link, or a name such as `#12`, points to. It need not exist. */
  ticketAt(link: string): number | null;
  /** The local tracker has none. */
  triggers: TriggerSource | null;
}

export { type NewReview, STATUS_NAME } from "./code-host.js";
export type { Activity, Cursor } from "./feed.js";
export type Forge = Pulls & Feed & { triggers: TriggerSource };
/** All of a source in one object. */
export type Tracker = TrackerPort & Omit<CodeHost, "forge"> & { forge: Forge | null };
