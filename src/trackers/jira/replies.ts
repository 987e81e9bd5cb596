import { z } from "zod";
import { text, time } from "../http/fields.js";
import { adfNode } from "./adf.js";

// Jira's replies, cut down to the fields that are used.

/** The key of the property that holds the markers of a comment or a ticket of ours. */
export const PROPERTY = "the-loop";

export const ourProperty = z.object({ markers: z.string() }).catch({ markers: "" });

export const user = z
  .object({ accountId: z.string(), displayName: text })
  .transform(({ accountId, displayName }) => ({ id: accountId, name: displayName }));

const author = user.nullish().transform((found) => found ?? null);

export const status = z
  .object({ name: z.string(), statusCategory: z.object({ key: z.string() }) })
  .transform(({ name, statusCategory }) => ({ name, closes: statusCategory.key === "done" }));

const attachment = z.object({ id: z.coerce.string(), filename: z.string(), author, created: time });
export type Attachment = z.infer<typeof attachment>;

const fields = z.object({
  summary: z.string(),
  description: adfNode.nullish(),
  creator: author,
  assignee: author,
  status,
  labels: z.array(z.string()).default([]),
  attachment: z.array(attachment).default([]),
  created: time,
  updated: time,
});
export const FIELDS = Object.keys(fields.shape);

export const issue = z.object({ key: z.string(), fields, properties: z.record(z.string(), z.unknown()).optional() });
export type Issue = z.infer<typeof issue>;

export const listedIssue = z.object({ key: z.string(), fields: z.object({ updated: time }) });

export const comment = z.object({
  id: z.string(),
  author,
  body: adfNode.nullish(),
  created: time,
  updated: time,
  /** The role or the group that alone may read it. */
  visibility: z.object({}).nullish(),
  /** False for an internal note of a service project. */
  jsdPublic: z.boolean().default(true),
});
export type Comment = z.infer<typeof comment>;

export const commentProperties = z.object({
  isLast: z.boolean().default(true),
  values: z.array(
    z.object({ id: z.string(), properties: z.array(z.object({ key: z.string(), value: z.unknown() })).default([]) }),
  ),
});

const value = z.string().nullish();

/** Every object has a `toString`, so that field is read only where it is a text. */
const changeItem = z.object({
  field: z.string(),
  from: value,
  to: value,
  fromString: value,
  toString: value.catch(null),
});

export const change = z.object({ id: z.string(), author, created: time, items: z.array(changeItem) });

export const transitions = z.object({ transitions: z.array(z.object({ id: z.string(), to: status })) });

export const failure = z.object({
  errorMessages: z.array(z.string()).default([]),
  errors: z.record(z.string(), z.string()).default({}),
});
