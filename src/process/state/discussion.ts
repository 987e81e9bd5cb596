import type { EffectOf } from "../effects.js";

/** An authorized person's comment or review, as the agent is given it. */
export interface EarlierComment {
  id: string;
  author: string | null;
  at: string;
  text: string;
}

export interface LinkedTicket {
  number: number;
  /** Its title, its body and what authorized people wrote on it. */
  text: string;
}

/** What a colleague would read besides the ticket. It is taken once, since a stranger can edit what was linked. */
export interface Background {
  comments: EarlierComment[];
  linked: LinkedTicket[];
}

/** Counting stops here. */
export const MOST_STRANGERS = 100;

/** What people have written on the ticket and its pull request, beyond commands and verdicts. */
export interface Discussion {
  background: Background;
  /** The ids of the comments that the agent is not given, since their authors are not authorized. */
  byStrangers: string[];
  /** What people were told that the agent does not get. */
  leftOut: string[];
  /** The agent knows each inline thread by its place in this list, from 1. */
  inlineThreads: { pull: number; discussion: string }[];
  /** Answers on the pull request that tell of work which is not pushed yet. */
  unsentAnswers: EffectOf<"reply" | "post">[];
  /** The account that we post as, once we have. */
  ourLogin: string | null;
}

export const newDiscussion = (): Discussion => ({
  background: { comments: [], linked: [] },
  byStrangers: [],
  leftOut: [],
  inlineThreads: [],
  unsentAnswers: [],
  ourLogin: null,
});

/** The threads are the item's, and a new walk reads its background anew. */
export const discussionForNewWalk = (discussion: Discussion): Discussion => ({
  ...discussion,
  background: { comments: [], linked: [] },
  leftOut: [],
});
