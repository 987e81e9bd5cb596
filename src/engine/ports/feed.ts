import type { Comment } from "../../process/facts.js";
import type { Changed } from "./triggers.js";

/** Plain JSON that only its adapter reads. It is stored in the same transaction as what was read with it. */
export type Cursor = Record<string, unknown>;

/** `onPull` marks a comment on a pull request, where those are numbered apart from the tickets. */
export type PolledComment = Comment & { thread: number; onPull?: boolean };

export interface Activity {
  /** New comments on tickets and pull requests, in the order of their writing. They may overlap with the last poll's. */
  comments: PolledComment[];
  changed: Changed[];
  /** The default branch and its commit, when that differs from the last poll's. */
  base: { branch: string; commit: string } | null;
  /** The source's name, without its kind, when that is no longer the configured one. */
  movedTo: string | null;
  cursor: Cursor;
}

/** Who we post as, and what the credential lacks, each lack with its fix. */
export interface Access {
  login: string;
  lacks: string[];
}

/** Someone on a service where a login is an id that people do not know by heart. */
export interface Person {
  id: string;
  name: string;
}

/** What is new at one source. One poll covers its tickets and its pull requests, since a forge lists them together. */
export interface Feed {
  /**
   * At most three requests when nothing happened. With no cursor it reports what was written since `startedAt`, which is
   * in milliseconds by our clock, and without that it reports nothing.
   */
  poll(cursor: Cursor | null, startedAt?: number): Promise<Activity>;
  /** For `init` and `doctor`. */
  access(): Promise<Access>;
  /** Where logins are ids: the person with this id, or else those with such a name. An empty text finds anybody. */
  findPeople?(idOrName: string): Promise<Person[]>;
  /** As the service last told us; null if it does not. */
  quota(): { remaining: number; limit: number; resetAt: string } | null;
  /** By how many milliseconds the service's clock is ahead of ours, as far as its replies have shown. */
  clockAhead(): number;
}
