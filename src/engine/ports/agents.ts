import type { RefusedHost, Service, TurnFault, Usage } from "../../process/facts.js";

export interface Picture {
  /** Where `share` put it, for an agent that takes no pictures in a prompt. */
  path: string;
  mimeType: string;
  bytes: Uint8Array;
}

export interface Prompt {
  text: string;
  pictures?: Picture[];
}

export interface TurnRequest {
  /** The same when an interrupted turn is run again, which then goes on in the conversation that it had opened. */
  key: string;
  item: string;
  repo: string;
  node: string;
  /** A preset, or a name under `agents.define`. */
  agent: string;
  /** The conversation to go on with. If it cannot be loaded, or is null, a new one starts. */
  conversation: string | null;
  /** A review: a conversation and an agent home that are thrown away after the turn. */
  fresh: boolean;
  /** The name of the throwaway copy to work in, in place of the item's checkout. */
  copy?: string;
  /** It is given none of the variables in any `passEnv`, and does not start without the restricted network. */
  isSteeredByAnyone: boolean;
  /** Started with the agent's process, and ended with it. */
  services?: Service[];
  prompt(isNewConversation: boolean): Promise<string | Prompt>;
}

export type TurnResult = {
  /** Null if none was opened. */
  conversation: string | null;
  /** This turn's own share, however the agent counts. */
  usage: Usage;
  refusedHosts?: RefusedHost[];
} & ({ report: string } | { fault: TurnFault });

export interface TranscriptEntry {
  at: string;
  node: string;
  kind: "prompt" | "message" | "thought" | "tool" | "note";
  /** Consecutive `message` or `thought` entries are pieces of one text. */
  text: string;
}

export interface Agents {
  /** Never throws: whatever goes wrong is a fault. When `signal` aborts, the whole process tree has ended by the return. */
  turn(request: TurnRequest, signal: AbortSignal): Promise<TurnResult>;
  /** Keeps a file that the item's agents can read and not change, until its checkout is released. Gives its absolute path. */
  share(item: string, name: string, content: string | Uint8Array): Promise<string>;
  /** Ends the process that was kept for the item's next turn, if any. */
  release(item: string): Promise<void>;
  /** A page of entries after the opaque position `after` (0 is the start), and the position that follows them. */
  transcript(item: string, after: number): Promise<{ entries: TranscriptEntry[]; next: number }>;
  close(): Promise<void>;
}
