import { runQuickActions } from "./quick-actions.js";
import { Answer, found, refuse, route } from "./route.js";
import * as shapes from "./shapes.js";
import { changed, noted } from "./webhooks.js";

const ONE = "/projects/:project/:collection/:iid";

/** Newest first, unless the query says otherwise. */
const sorted = (entries, { sort }) => (sort === "asc" ? entries : entries.toReversed());
const names = (list) => (list ?? "").split(",").filter(Boolean);
const noteOf = ({ it, params }) => found(it.notes.find(({ id }) => id === Number(params.note)));

function relabel({ world, login, it, body }) {
  const added = names(body.add_labels).filter((name) => !it.labels.includes(name));
  const removed = names(body.remove_labels).filter((name) => it.labels.includes(name));
  it.labels = [...it.labels, ...added].filter((name) => !removed.includes(name));
  for (const name of added) it.project.labels.add(name);
  for (const name of [...added, ...removed]) {
    const action = added.includes(name) ? "add" : "remove";
    it.labelEvents.push({ id: world.nextId(), login, name, action, at: world.stamp() });
  }
}

/** Only a system note tells who did it. */
function reassign({ world, login, it, body }) {
  const wanted = [...world.tokens.values()].map((each) => each.login);
  const now = [...new Set(wanted)].filter((each) => body.assignee_ids.includes(world.userId(each)));
  const said = (verb, people) => people.length > 0 && `${verb} ${people.map((each) => `@${each}`).join(" and ")}`;
  const parts = [
    said(
      "assigned to",
      now.filter((each) => !it.assignees.includes(each)),
    ),
    said(
      "unassigned",
      it.assignees.filter((each) => !now.includes(each)),
    ),
  ].filter(Boolean);
  it.assignees = now;
  if (parts.length > 0) world.addNote(it, login, parts.join(" and "), { system: true });
}

/** A note that holds only quick actions is not kept. */
export function writeNote({ world, login, it }, text, more = {}) {
  const body = runQuickActions(world, it, login, text);
  if (!body) throw new Answer(202, { commands_changes: {}, summary: [] });
  const note = world.addNote(it, login, body, more);
  noted(world, it, note);
  return note;
}

export const issueRoutes = [
  route("GET", "/projects/:project/:collection", ({ world, project, params, query, page }) => {
    if (params.collection === "issues" && !project.hasIssues) refuse(403, "403 Forbidden");
    const { state = "all", updated_after: after, source_branch: branch, author_id: author } = query;
    const entries = project[params.collection].filter(
      (it) =>
        (state === "all" || it.state === state) &&
        (!after || Date.parse(it.updatedAt) >= Date.parse(after)) &&
        (!branch || it.branch === branch) &&
        (!author || world.userId(it.author) === Number(author)),
    );
    return page(sorted(entries, query)).map((it) => shapes.either(world, it));
  }),

  route("POST", "/projects/:project/issues", ({ world, login, project, body }) => {
    const it = world.addIssuable(project, "issues", login, body.title);
    it.description = runQuickActions(world, it, login, body.description ?? "");
    changed(world, it);
    return shapes.either(world, it);
  }),

  route("GET", ONE, ({ world, it }) => shapes.either(world, it)),

  route("PUT", ONE, (call) => {
    const { world, login, it, body } = call;
    if (body.title?.length > 255) refuse(400, { title: ["is too long (maximum is 255 characters)"] });
    it.title = body.title ?? it.title;
    if (body.description !== undefined) it.description = runQuickActions(world, it, login, body.description);
    if (body.state_event) it.state = body.state_event === "close" ? "closed" : "opened";
    relabel(call);
    if (body.assignee_ids) reassign(call);
    changed(world, it);
    return shapes.either(world, it);
  }),

  route("GET", `${ONE}/resource_label_events`, ({ world, it, page }) =>
    page(it.labelEvents).map((event) => shapes.labelEvent(world, event)),
  ),

  // A mention in a project that the reader cannot see is dropped after the page is cut.
  route("GET", `${ONE}/notes`, ({ world, it, query, page }) =>
    page(sorted(it.notes, query))
      .filter((note) => !note.isHidden)
      .map((note) => shapes.note(world, note)),
  ),

  route("POST", `${ONE}/notes`, (call) =>
    shapes.note(call.world, writeNote(call, call.body.body, { internal: call.body.internal })),
  ),

  route("GET", `${ONE}/notes/:note`, (call) => shapes.note(call.world, noteOf(call))),

  route("PUT", `${ONE}/notes/:note`, (call) => {
    const { world, login, it, body } = call;
    const [note, at] = [noteOf(call), world.stamp()];
    Object.assign(note, { body: runQuickActions(world, it, login, body.body), updatedAt: at, edit: { login, at } });
    world.touch(it);
    return shapes.note(world, note);
  }),

  route("DELETE", `${ONE}/notes/:note`, (call) => void call.it.notes.splice(call.it.notes.indexOf(noteOf(call)), 1)),

  route("GET", `${ONE}/notes/:note/award_emoji`, (call) =>
    noteOf(call).awards.map((award) => shapes.award(call.world, award)),
  ),

  // It moves the note's `updated_at`, though it is no edit.
  route("POST", `${ONE}/notes/:note/award_emoji`, (call) => {
    const { world, login, body } = call;
    const note = noteOf(call);
    if (note.awards.some((award) => award.login === login && award.name === body.name))
      refuse(404, "404 Award Emoji Name has already been taken Not Found");
    note.awards.push({ login, name: body.name });
    note.updatedAt = world.stamp();
    return shapes.award(world, note.awards.at(-1));
  }),
];
