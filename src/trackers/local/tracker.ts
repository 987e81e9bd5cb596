import { words } from "../../engine/operations/words.js";
import type { Tracker } from "../../engine/ports/tracker.js";
import { LoopError } from "../../errors.js";
import type { Comment } from "../../process/facts.js";
import { packed, unpacked } from "../../store/rows.js";
import type { Database } from "../../store/schema.js";

const commentIn = (row: {
  id: number;
  thread: number;
  text: string;
  at: string;
  edited_at: string | null;
}): Comment => ({
  id: String(row.id),
  thread: row.thread,
  author: "the-loop",
  body: unpacked(row.text),
  at: row.at,
  editedAt: row.edited_at,
});

/** Its tickets and our comments are in the store. The operator's go straight to the inbox. */
export function localTracker(db: Database, repo: string): Tracker {
  const comments = db.selectFrom("local_comments").selectAll().where("repo", "=", repo);

  async function ticketRow(number: number) {
    const row = await db
      .selectFrom("local_tickets")
      .selectAll()
      .where("repo", "=", repo)
      .where("number", "=", number)
      .executeTakeFirst();
    if (!row) throw new LoopError("unknown", words.unknownItem(`${repo}#${number}`));
    return row;
  }

  const onThread = async (thread: number) =>
    (await comments.where("thread", "=", thread).orderBy("id").execute()).map(commentIn);

  return {
    async ticket(number) {
      const { title, text } = await ticketRow(number);
      return { title: unpacked(title), body: unpacked(text), author: null, url: null, open: true, isPull: false };
    },
    async comment(id) {
      const row = await comments.where("id", "=", Number(id)).executeTakeFirst();
      return row ? commentIn(row) : null;
    },
    comments: onThread,
    postedByUs: onThread,
    ticketAt: (link) => (/^#\d+$/.test(link) ? Number(link.slice(1)) : null),
    attachment: async () => null,
    async post(thread, body) {
      await ticketRow(thread);
      const values = { repo, thread, text: packed(body), at: new Date().toISOString(), edited_at: null };
      return commentIn(await db.insertInto("local_comments").values(values).returningAll().executeTakeFirstOrThrow());
    },
    async edit(id, body) {
      const edited = { text: packed(body), edited_at: new Date().toISOString() };
      return (
        (await db.updateTable("local_comments").set(edited).where("id", "=", Number(id)).returning("id").execute())
          .length > 0
      );
    },
    async remove(id) {
      await db.deleteFrom("local_comments").where("id", "=", Number(id)).execute();
    },
    // The operator's comment is answered by the command that made it.
    acknowledge: async () => {},
    async setLabel(number, label, ours) {
      const others = (JSON.parse((await ticketRow(number)).labels) as string[]).filter(
        (name) => name !== label && !ours.includes(name),
      );
      const labels = JSON.stringify(label ? [...others, label] : others);
      await db
        .updateTable("local_tickets")
        .set({ labels })
        .where("repo", "=", repo)
        .where("number", "=", number)
        .execute();
    },
    triggers: null,
  };
}
