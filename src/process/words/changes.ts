import type { Shown } from "../state/gate.js";
import { bullets, code, paragraphs } from "./markdown.js";

const ON_THEIR_OWN_LINES = 20;

const name = (path: string) => code(path.length > 300 ? `${path.slice(0, 150)}…${path.slice(-150)}` : path);

function row({ path, from, status, added, removed }: Shown["changes"][number]): string {
  const size = added === null ? "binary" : `+${added} −${removed}`;
  return `${from ? `${name(from)} → ` : ""}${name(path)} ${status === "deleted" ? "deleted, " : ""}${size}`;
}

/** Every changed file that fits in `room` characters. Those that a caution is about come first, and are never left out. */
export function changeList({ changes, moreChanges }: Shown, cautioned: Set<string>, room: number): string | false {
  if (changes.length === 0) return false;
  const hasCaution = ({ path, from }: Shown["changes"][number]) => cautioned.has(path) || cautioned.has(from ?? "");
  const marked = changes.filter(hasCaution).map((file) => `${row(file)} (see the cautions)`);
  const others = changes.filter((file) => !hasCaution(file)).map(row);
  let left = room - marked.join("\n- ").length;
  const fitting = others.filter((text) => {
    left -= text.length + 3;
    return left > 0;
  });
  const rest = fitting.splice(Math.max(0, ON_THEIR_OWN_LINES - marked.length));
  const unlisted = moreChanges + others.length - fitting.length - rest.length;
  return paragraphs(
    "**Changed**",
    bullets([
      ...marked,
      ...fitting,
      rest.join(", "),
      unlisted > 0 && `${unlisted} more files, with no caution, do not fit in a comment. The diff has them all`,
    ]),
  );
}
