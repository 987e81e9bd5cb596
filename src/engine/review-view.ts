import { z } from "zod";

const Mode = z.enum(["file", "executable", "link", "submodule"]).nullable();
const lines = z.number().nullable().describe("Null for a binary file.");

export const Changes = z.object({
  from: z.string().nullable(),
  to: z.string().nullable(),
  lastReviewed: z
    .string()
    .nullable()
    .describe("The commit at which the caller last answered, if that is an older one."),
  files: z.array(
    z.object({
      path: z.string(),
      oldPath: z.string().nullable().describe("Set if it was renamed."),
      status: z.enum(["added", "deleted", "renamed", "modified"]),
      oldMode: Mode,
      mode: Mode,
      added: lines,
      removed: lines,
    }),
  ),
});
export type Changes = z.infer<typeof Changes>;

export const FileDiff = z.object({ patch: z.string().nullable().describe("Null if the file is over 5 MB.") });
export type FileDiff = z.infer<typeof FileDiff>;

export const Checklist = z.object({
  boxes: z.array(z.object({ id: z.string(), description: z.string().nullable(), ticked: z.boolean() })),
  always: z.array(z.string()).describe("The nodes that run whatever is ticked."),
});
export type Checklist = z.infer<typeof Checklist>;
