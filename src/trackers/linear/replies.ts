import { z } from "zod";
import { text, time } from "../http/fields.js";

// Linear's replies, each beside the fields that ask for it.

export const nodesOf = <T>(node: z.ZodType<T>) => z.object({ nodes: z.array(node) }).transform(({ nodes }) => nodes);

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";
export const pageOf = <T>(node: z.ZodType<T>) =>
  z.object({ nodes: z.array(node), pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }) });
export type Page<T> = z.infer<ReturnType<typeof pageOf<T>>>;

/** A user or a label. */
export const NAMED = "{ id name }";
export const named = z.object({ id: z.string(), name: z.string() });

const STATE = "{ id name type }";
const state = named
  .extend({ type: z.string() })
  .transform(({ id, name, type }) => ({ id, name, closes: ["completed", "canceled", "duplicate"].includes(type) }));

export const TEAM = `{ id parent { id } states(first: 100) { nodes ${STATE} } }`;
export const team = z.object({
  id: z.string(),
  parent: z.object({ id: z.string() }).nullable(),
  states: nodesOf(state),
});
export type TeamDetails = z.infer<typeof team>;

export const ISSUE = `{
  id identifier title description url createdAt updatedAt trashed
  creator ${NAMED} assignee ${NAMED} state ${STATE} labels(first: 100) { nodes ${NAMED} }
}`;
export const issue = z
  .object({
    id: z.string(),
    identifier: z.string(),
    title: z.string(),
    description: text,
    url: z.string(),
    createdAt: time,
    updatedAt: time,
    trashed: z.boolean().nullish(),
    creator: named.nullable(),
    assignee: named.nullable(),
    state,
    labels: nodesOf(named),
  })
  .transform((read) => ({ ...read, open: !read.state.closes && !read.trashed }));
export type Issue = z.infer<typeof issue>;

export const COMMENT = `{ id body createdAt editedAt user ${NAMED} issue { number } }`;
export const comment = z.object({
  id: z.string(),
  body: z.string(),
  createdAt: time,
  editedAt: time.nullable(),
  /** Null for an integration, and for someone who wrote from outside the workspace. */
  user: named.nullable(),
  issue: z.object({ number: z.number() }),
});
export type Comment = z.infer<typeof comment>;

export const CHANGE = `{ id updatedAt actor ${NAMED} addedLabels ${NAMED} removedLabels ${NAMED} fromAssigneeId toAssigneeId }`;
export const change = z.object({
  id: z.string(),
  /** One entry takes in the changes that its actor makes soon after each other. */
  updatedAt: time,
  actor: named.nullable(),
  addedLabels: z.array(named).nullable(),
  removedLabels: z.array(named).nullable(),
  fromAssigneeId: z.string().nullable(),
  toAssigneeId: z.string().nullable(),
});

export const success = z.object({ success: z.literal(true) });
