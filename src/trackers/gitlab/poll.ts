import { z } from "zod";
import type { Activity, Cursor, PolledComment } from "../../engine/ports/feed.js";
import { tolerate } from "../http/failures.js";
import { type Collection, isComment, OLDEST_FIRST, toExactComment } from "./notes.js";
import type { Project } from "./project.js";
import * as replies from "./replies.js";

/**
 * GitLab has no list of a project's notes, so a poll lists the issues and merge requests that changed, and reads theirs.
 * A note moves `updated_at` only if that is a minute old. Each list therefore reaches back that far, and ten seconds
 * more for a write to show. An entry's notes are read when it looks different, and once more as it drops off the list.
 */
const REACH_MS = 70_000;

const base = z.object({ branch: z.string(), commit: z.string() }).nullable();
const position = z.object({
  /** When polling began. What is older is history. */
  start: z.number(),
  /** Every note from before this time has been dealt with. */
  since: z.number(),
  /** The later notes that have been, with the time of each. */
  notes: z.record(z.string(), z.number()),
  /** How each entry of the lists looked. */
  entries: z.record(z.string(), z.string()),
  base,
});
type Position = z.infer<typeof position>;

const firstPosition = (start: number): Position => ({
  start,
  since: start - REACH_MS,
  notes: {},
  entries: {},
  base: null,
});

export async function poll(project: Project, cursor: Cursor | null, startedAt = Date.now()): Promise<Activity> {
  const { http } = project;
  // The first request shows GitLab's clock.
  if (!cursor) await project.details();
  const last = cursor ? position.parse(cursor) : firstPosition(startedAt + http.skew);
  const isNews = (at: string) => Date.parse(at) > last.start;

  const began = Date.now();
  const listed = [...(await list(project, "issues", last)), ...(await list(project, "merge_requests", last))];
  // With nothing listed the cursor stays as it is, and so is not stored again.
  const since = listed.length > 0 ? Math.max(last.since, began + http.skew - REACH_MS) : last.since;
  const next: Position = { ...last, since, notes: { ...last.notes }, entries: {} };
  next.base = await readBase(project, last.base);

  const comments: PolledComment[] = [];
  const changed: Activity["changed"] = [];
  for (const { collection, entry } of listed) {
    const { iid: number, updated_at: at } = entry;
    const name = `${collection}/${number}`;
    const look = [at, entry.state, entry.user_notes_count, ...entry.labels, ...entry.assignees].join(" ");
    const stays = Date.parse(at) >= since;
    if (stays) next.entries[name] = look;
    if (stays && last.entries[name] === look) continue;

    const isPull = collection === "merge_requests";
    const notes = (await notesSince(project, name, last.since)).filter(({ id }) => !(id in last.notes));
    for (const note of notes) next.notes[note.id] = Date.parse(note.created_at);
    const news = notes.filter((note) => isComment(note) && isNews(note.created_at));
    for (const note of news) comments.push({ ...(await toExactComment(project, number, note)), onPull: isPull });
    const differs = last.entries[name] !== look || notes.length > 0;
    if (news.length > 0 || (differs && isNews(at))) {
      const { created_at: openedAt, labels, assignees } = entry;
      const since = new Date(Math.max(last.since, last.start)).toISOString();
      changed.push({ number, isPull, open: replies.isOpen(entry), at, openedAt, labels, assignees, since });
    }
  }
  next.notes = Object.fromEntries(Object.entries(next.notes).filter(([, at]) => at >= since));

  const moved = cursor && JSON.stringify(next.base) !== JSON.stringify(last.base);
  return {
    comments: comments.sort((a, b) => a.at.localeCompare(b.at)),
    changed,
    base: moved ? next.base : null,
    movedTo: project.movedTo,
    cursor: next,
  };
}

/** A project that has its issues switched off answers 403. */
async function list(project: Project, collection: Collection, { since }: Position) {
  const query = { ...OLDEST_FIRST, state: "all", updated_after: new Date(since).toISOString() };
  const listing = project.list(`/${collection}`, replies.issuable, query);
  const entries = await (collection === "issues" ? listing.catch(tolerate(403)) : listing);
  return (entries ?? []).map((entry) => ({ collection, entry }));
}

/**
 * The newest page nearly always reaches back far enough. GitLab drops the notes that we may not see after it has cut
 * the page, so only the header tells whether a short page is the last.
 */
async function notesSince(project: Project, name: string, since: number): Promise<replies.Note[]> {
  const isRecent = ({ created_at }: replies.Note) => Date.parse(created_at) >= since;
  const path = await project.path(`/${name}/notes?order_by=created_at&sort=desc&per_page=100`);
  const reply = await project.http.send("GET", path).catch(tolerate(404));
  if (!reply) return [];
  const newest = project.http.parse(reply, z.array(replies.note));
  const isEnough = !reply.headers.get("x-next-page") || !newest.every(isRecent);
  const notes = isEnough ? newest.reverse() : await project.list(`/${name}/notes`, replies.note, OLDEST_FIRST);
  return notes.filter(isRecent);
}

const commits = z.array(z.object({ id: z.string(), web_url: z.string() }));

/** The commit list is the default branch's, whichever that is today. Its links show when the project was renamed. */
async function readBase(project: Project, last: Position["base"]): Promise<Position["base"]> {
  const [newest] = (await project.get("/repository/commits?per_page=1", commits).catch(tolerate(403, 404))) ?? [];
  if (!newest || (newest.id === last?.commit && newest.web_url.includes(`/${project.name}/-/`))) return last;
  return { branch: (await project.details()).default_branch, commit: newest.id };
}
