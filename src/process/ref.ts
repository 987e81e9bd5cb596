import { KEY, KEYED_KINDS, kindIn, pullsOf } from "../source-kinds.js";
import { isApart, numberOf, pullThread, type Thread } from "./thread.js";

/**
 * A work item's name. It is that of a ticket, `kind:acme/shop#12` or `kind:SHOP-12`, or of a pull request that is numbered
 * apart, `kind:acme/shop!7`. An inner loop's adds its pull request, `/pr-34`, and a read-only loop's adds the loop, `/ask`.
 */
export interface Ref {
  /** The kind of its source. */
  tracker: string;
  /** The source that holds its ticket: `kind:acme/shop`, `kind:SHOP` or `local:shop`. */
  repo: string;
  /** The ticket or pull request that it is named after, and the number of that. */
  thread: Thread;
  number: number;
  pull: number | null;
  readOnlyLoop: string | null;
}

const NUMBER = String.raw`([1-9]\d{0,8})`;
const ENDING = String.raw`${NUMBER}(?:/pr-${NUMBER}|/((?!pr-\d)[A-Za-z][\w-]*))?$`;
const FORMS = {
  "among-tickets": new RegExp(String.raw`^(\w+:[^#\s]+)(#)${ENDING}`),
  apart: new RegExp(String.raw`^(\w+:[^#!\s]+)([#!])${ENDING}`),
  elsewhere: new RegExp(String.raw`^(\w+:${KEY.pattern})(-)${ENDING}`),
};

export function parseRef(text: string): Ref | null {
  const pulls = pullsOf(text);
  const [, repo, mark, digits, pull, readOnlyLoop = null] = (pulls && FORMS[pulls].exec(text)) || [];
  if (!repo || (mark === "!" && pull)) return null;
  const number = Number(digits);
  const thread: Thread = mark === "!" ? `!${number}` : number;
  return { tracker: kindIn(repo), repo, thread, number, pull: pull ? Number(pull) : null, readOnlyLoop };
}

/** For refs that the product wrote itself. */
export function refOf(text: string): Ref {
  const ref = parseRef(text);
  if (!ref) throw new Error(`Not a work item's ref: ${text}`);
  return ref;
}

export function formatRef(repo: string, thread: Thread, pull: number | null = null): string {
  const mark = isApart(thread) ? "!" : pullsOf(repo) === "elsewhere" ? "-" : "#";
  return `${repo}${mark}${numberOf(thread)}${pull ? `/pr-${pull}` : ""}`;
}

export const readOnlyRef = (ticket: string, loop: string): string => `${ticket}/${loop}`;

/** `SHOP-12`, for a ticket whose tracker holds no code. */
export function ticketKey(ref: string): string | null {
  const { tracker, repo, number } = refOf(ref);
  return pullsOf(repo) === "elsewhere" ? `${repo.slice(tracker.length + 1)}-${number}` : null;
}

/** The name of the item's folder and branch. Several sources can share a repository, so each has names of its own. */
export function workItemId(ref: string): string {
  const { thread, number } = refOf(ref);
  return ticketKey(ref) ?? `${isApart(thread) ? "pr" : "issue"}-${number}`;
}

/** The refs that a key such as `SHOP-12` may stand for. */
export const refsWithKey = (key: string): string[] =>
  KEYED_KINDS.map((kind) => `${kind}:${key}`).filter((ref) => parseRef(ref));

/** The thread that it is named after, or an inner loop's pull request. The local tracker has only tickets. */
export const threadOf = ({ tracker, repo, thread, pull }: Ref): Thread =>
  pull && tracker !== "local" ? pullThread(repo, pull) : thread;
