/** What a poll shows of a ticket or pull request that changed in any way. */
export interface Changed {
  number: number;
  isPull: boolean;
  open: boolean;
  at: string;
  openedAt: string;
  labels: string[];
  assignees: string[];
  /** What happened to it before this time is not news: an earlier poll saw it, or polling had not begun. */
  since: string;
}

/** A label or an assignee was put on a ticket, or taken off. */
export interface TicketEvent {
  id: string;
  kind: "label" | "assigned";
  /** The label's name, or the assignee's login. */
  name: string;
  added: boolean;
  /** Null if the tracker names nobody. */
  by: string | null;
  at: string;
}

/** What the triggers other than a keyword need of a tracker. */
export interface TriggerSource {
  /** The account that we post as. The tracker is asked once. */
  login(): Promise<string>;
  /** Oldest first. The newest may show a little later than the label or the assignee does. */
  events(number: number): Promise<TicketEvent[]>;
  /** Gives the new ticket's number. */
  file(ticket: { title: string; body: string }): Promise<number>;
  /** The tickets by the account that we post as, of those that changed at or after `since`. */
  filedByUs(since: string): Promise<{ number: number; body: string }[]>;
}
