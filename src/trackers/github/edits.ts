import { z } from "zod";
import type { PolledComment } from "../../engine/ports/feed.js";
import { type CommentReply, toComment } from "../forge/replies.js";
import { time } from "../http/fields.js";
import type { Http } from "../http/http.js";
import { graphql } from "./graphql.js";

const query = "query($ids: [ID!]!) { nodes(ids: $ids) { ... on Comment { id lastEditedAt } } }";
const answer = z.object({ nodes: z.array(z.object({ id: z.string(), lastEditedAt: time.nullable() })) });

/** When each comment or review was last edited, by node id. Those that GraphQL gives no answer for are absent. */
export async function lastEdits(http: Http, ids: string[]): Promise<Map<string, string | null>> {
  const edits = new Map<string, string | null>();
  for (let from = 0; from < ids.length; from += 100) {
    const variables = { ids: ids.slice(from, from + 100) };
    const found = await graphql(http, { query, variables }, answer, String).catch(() => null);
    for (const node of found?.nodes ?? []) edits.set(node.id, node.lastEditedAt);
  }
  return edits;
}

/**
 * GitHub also moves `updated_at` on comments that nobody edited, so GraphQL is asked about those where it has moved.
 * Without an answer they count as edited, which at worst has a person repeat a command.
 */
export async function withExactEdits(http: Http, replies: CommentReply[]): Promise<PolledComment[]> {
  const doubtful = replies.filter((reply) => toComment(reply).editedAt).flatMap((reply) => reply.node_id || []);
  const edits = await lastEdits(http, doubtful);
  return replies.map((reply) => {
    const editedAt = edits.get(reply.node_id);
    return { ...toComment(reply), ...(editedAt !== undefined && { editedAt }) };
  });
}
