import { z } from "zod";
import { time } from "../http/fields.js";
import type { Project } from "./project.js";
import { author, type Note } from "./replies.js";

const query = "query($id: NoteID!) { note(id: $id) { lastEditedAt lastEditedBy { username } } }";
const answer = z.object({
  data: z.object({ note: z.object({ lastEditedAt: time.nullable(), lastEditedBy: author }) }),
});

/** When the note last changed in any way, unless that was as it was written. */
export const touchedAt = ({ created_at, updated_at }: Note): string | null =>
  Date.parse(updated_at) - Date.parse(created_at) >= 1000 ? updated_at : null;

/**
 * A reaction, or resolving its thread, moves a note's `updated_at` too, and only GraphQL tells an edit from those.
 * Some versions name "ghost" as the editor of a note that nobody has edited, which `author` reads as nobody.
 * Without an answer the note counts as edited, which at worst has a person repeat a command.
 */
export async function editedAt({ http, site }: Project, note: Note): Promise<string | null> {
  if (!touchedAt(note)) return null;
  try {
    const body = { query, variables: { id: `gid://gitlab/Note/${note.id}` } };
    const reply = await http.send("POST", `${site}/api/graphql`, { body, onlyReads: true });
    const { lastEditedAt, lastEditedBy } = http.parse(reply, answer).data.note;
    return lastEditedBy && (lastEditedAt ?? note.updated_at);
  } catch {
    return touchedAt(note);
  }
}
