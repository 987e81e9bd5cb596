import { inline } from "../../reading/inert.js";

const ID = /(?<![\w/=:-])(?:\d+:)?[\da-f]{8}[\da-f-]{16,28}(?![\w-])/g;

/** The names of the people whose words were read. The product knows people only by their ids, which tell a reader nothing. */
export class Names {
  private readonly byId = new Map<string, string>();

  /** Gives their id. */
  note(person: { id: string; name: string } | null): string | null {
    if (person?.name) this.byId.set(person.id, person.name);
    return person?.id ?? null;
  }

  /** Markdown with a name in place of each id that is known. */
  shownIn(text: string): string {
    return text.replace(ID, (id) => inline(this.byId.get(id) ?? id));
  }
}
