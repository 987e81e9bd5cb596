import type { Forge } from "../../engine/ports/code-host.js";
import type { InlineComment, Review } from "../../process/facts.js";
import type { Reader } from "../forge/readers.js";
import { tolerate } from "../http/failures.js";
import { type Versions, versionsOf } from "./diffs.js";
import { editedAt } from "./edits.js";
import type { Project } from "./project.js";
import { withoutQuickActions } from "./quick-actions.js";
import * as replies from "./replies.js";

/** The system notes that record a reviewer's verdict. GitLab writes them in English for everyone. */
const VERDICTS = new Map<string, Review["state"]>([
  ["approved this merge request", "approved"],
  ["requested changes", "changes-requested"],
]);
const REVOKED = "unapproved this merge request";

const discussionsOn = (project: Project, number: number) =>
  project.list(`/merge_requests/${number}/discussions`, replies.discussion);

/**
 * GitLab's API shows a review only in parts. So each note on the diff is a `commented` review of its own, a verdict is
 * one with no text, and the review's summary is an ordinary comment.
 */
export const reviewsOf =
  (project: Project): Reader<number, Review[]> =>
  async (thread) => {
    const parts = (await discussionsOn(project, thread))
      .flatMap(({ id, notes }) => notes.map((note) => ({ note, discussion: id, notes })))
      .filter(({ note }) => (note.system ? VERDICTS.has(note.body) || note.body === REVOKED : note.type === "DiffNote"))
      .sort((a, b) => a.note.id - b.note.id);

    const isRevoked = ({ id, author }: replies.Note) =>
      parts.some(({ note }) => note.system && note.body === REVOKED && note.author === author && note.id > id);

    async function whole(): Promise<Review[]> {
      if (parts.length === 0) return [];
      const versions = await versionsOf(project, thread);
      const reviews: Review[] = [];
      for (const { note, discussion, notes } of parts) {
        const { author, created_at: at } = note;
        // A note names no commit, so it is about the one that the merge request showed at the time.
        const commit = versions.all.find(({ created_at }) => created_at <= at)?.head_commit_sha ?? null;
        const common = { id: String(note.id), thread, author, commit, body: "", at };
        const verdict = VERDICTS.get(note.body);
        if (!note.system) {
          const inline = [
            { ...(await placeOf(note, versions)), body: note.body, discussion, earlier: before(note, notes) },
          ];
          reviews.push({ ...common, state: "commented", edited: (await editedAt(project, note)) !== null, inline });
        } else if (verdict) {
          reviews.push({
            ...common,
            state: verdict === "approved" && isRevoked(note) ? "dismissed" : verdict,
            inline: [],
          });
        }
      }
      return reviews;
    }
    return { tags: [], summary: parts.map(({ note }) => [note.id, note.body]), whole };
  };

const before = ({ id }: replies.Note, notes: replies.Note[]) =>
  notes.filter((other) => other.id < id && !other.system).map(({ author, body }) => ({ author, body }));

async function placeOf({ position }: replies.Note, versions: Versions): Promise<Omit<InlineComment, "body">> {
  const path = position?.new_path || position?.old_path || "";
  const line = position?.new_line ?? position?.old_line;
  if (!position || !line) return { path, line: null };
  const side = position.new_line ? "new" : "old";
  const startLine = position.line_range?.start[`${side}_line`];
  const hunk = (await versions.lineAt(position.head_sha, path, side, line))?.hunk;
  return { path, line, side, ...(hunk && { hunk }), ...(startLine && startLine < line && { startLine }) };
}

export const replyOn =
  (project: Project): Forge["reply"] =>
  async (number, discussion, body) => {
    const path = `/merge_requests/${number}/discussions/${discussion}/notes`;
    await project.write("POST", path, { body: withoutQuickActions(body) });
  };

/** It takes a request for each comment, so a second attempt leaves out what the first has posted. */
export const postReviewOn =
  (project: Project): Forge["postReview"] =>
  async (number, review) => {
    const { username } = await project.us();
    const ours = (await discussionsOn(project, number))
      .flatMap(({ notes }) => notes)
      .filter(({ author }) => author === username);
    const isPosted = (text: string, line?: number) =>
      ours.some(({ body, position }) => body === text.trim() && (!position || position.new_line === line));
    const post = (kind: string, text: string, position?: object) =>
      project.write("POST", `/merge_requests/${number}/${kind}`, { body: withoutQuickActions(text), position });

    const versions = await versionsOf(project, number);
    const version = versions.all.find(({ head_commit_sha }) => head_commit_sha === review.commit);
    for (const { path, line, body } of review.comments) {
      const withPlace = `${body}\n\n\`${path}:${line}\``;
      if (isPosted(body, line) || isPosted(withPlace)) continue;
      const shown = await versions.lineAt(review.commit, path, "new", line);
      // A line that did not change must be given by both of its numbers.
      const position = shown && {
        position_type: "text",
        base_sha: version?.base_commit_sha,
        start_sha: version?.start_commit_sha,
        head_sha: review.commit,
        old_path: shown.oldPath,
        new_path: path,
        old_line: shown.oldLine,
        new_line: line,
      };
      const placed = position && (await post("discussions", body, position).catch(tolerate(400)));
      // GitLab makes the diff of a push in the background, and leaves a large file out of it.
      if (!placed) await post("discussions", withPlace);
    }
    if (!isPosted(review.body)) await post("notes", review.body);
  };
