import type { Comment } from "../../process/facts.js";

/**
 * What is written on a tracker's tickets, or on a code host's pull requests. `number` is that of the ticket or the pull
 * request. A comment's id means nothing to anyone but its adapter, and is enough to find the comment again.
 *
 * Text is Markdown both ways. Ours begins with HTML comments, which mark it as ours. Where the service does not keep those,
 * the adapter keeps them in its own way, and puts them back when it reads the comment. Nothing in a text that is posted
 * may act on the service, as a command to it would.
 */
export interface Comments {
  /** Null if it was deleted. */
  comment(id: string): Promise<Comment | null>;
  /** All of them, oldest first. */
  comments(number: number): Promise<Comment[]>;
  /** Those by the account that we post as, oldest first. */
  postedByUs(number: number): Promise<Comment[]>;
  post(number: number, body: string): Promise<Comment>;
  /** False if the comment is gone. */
  edit(id: string, body: string): Promise<boolean>;
  /** Does nothing if the comment is gone. */
  remove(id: string): Promise<void>;
  acknowledge(id: string): Promise<void>;
  /** Leaves it with `label`, created on first use, and with none of the rest of `ours`. Other labels stay. */
  setLabel(number: number, label: string | null, ours: string[]): Promise<void>;
  /** The upload at a link. Null, with no request made, if the link is to anything but an upload on its own hosts. */
  attachment(link: string, maxBytes: number): Promise<{ name: string; bytes: Uint8Array } | null>;
}
