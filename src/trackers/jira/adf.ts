import { z } from "zod";

/** A node of the Atlassian Document Format, in which Jira keeps all text. */
export interface AdfNode {
  type: string;
  text?: string;
  attrs?: Record<string, unknown>;
  marks?: AdfNode[];
  content?: AdfNode[];
}

export const adfNode: z.ZodType<AdfNode> = z.lazy(() =>
  z.object({
    type: z.string(),
    text: z.string().optional(),
    attrs: z.record(z.string(), z.unknown()).optional(),
    marks: z.array(adfNode).optional(),
    content: z.array(adfNode).optional(),
  }),
);

/** The node and all that lies within it. */
export const nodesIn = (node: AdfNode): AdfNode[] => [node, ...(node.content ?? []).flatMap(nodesIn)];
