import { addVersion, merge } from "./git.js";
import { writeNote } from "./issue-routes.js";
import { runQuickActions } from "./quick-actions.js";
import { found, needDeveloper, refuse, route } from "./route.js";
import * as shapes from "./shapes.js";
import { announce, changed } from "./webhooks.js";

const ONE = "/projects/:project/merge_requests/:iid";

function diffsOf(world, { project }, { base, head }) {
  const paths = world.git(project, "diff", "--name-only", "-z", base, head).split("\0").filter(Boolean);
  const text = (path) => world.git(project, "diff", base, head, "--", path).replace(/^.*?^(?=@@)/ms, "");
  return paths.map((path) => shapes.diff(path, `${text(path)}\n`));
}

/** An added line has only a new number, a deleted one only an old, and any other must be given by both. */
function checkedPosition(world, it, position) {
  const [old_line, new_line] = [Number(position.old_line) || null, Number(position.new_line) || null];
  const version = it.versions.find(({ head }) => head === position.head_sha);
  const text = version && diffsOf(world, it, version).find(({ new_path }) => new_path === position.new_path)?.diff;
  let [before, after] = [0, 0];
  for (const line of text?.split("\n") ?? []) {
    if (line.startsWith("@@")) [before, after] = line.match(/(?<= [+-])\d+/g).map(Number);
    else if (/^[ +-]/.test(line)) {
      const numbers = [line[0] === "+" ? null : before++, line[0] === "-" ? null : after++];
      if (numbers[0] === old_line && numbers[1] === new_line) return { ...position, old_line, new_line };
    }
  }
  refuse(400, '400 Bad request - Note {:line_code=>["can\'t be blank", "must be a valid line code"]}');
}

/** A verdict leaves only a system note, which names no commit. */
export function recordVerdict(world, it, login, words) {
  const note = world.addNote(it, login, words, { system: true });
  announce(world, it);
  return note;
}

export const mergeRequestRoutes = [
  route("POST", "/projects/:project/merge_requests", ({ world, login, project: from, body }) => {
    const project = world.projects.find(({ id }) => id === body.target_project_id) ?? from;
    const { source_branch: branch, target_branch: base, allow_collaboration: allowsCollaboration } = body;
    if (!from.branches.has(branch)) refuse(400, { source_branch: ["does not exist"] });
    const open = project.merge_requests.find((it) => it.state === "opened" && it.from === from && it.branch === branch);
    if (open) refuse(409, [`Another open merge request already exists for this source branch: !${open.iid}`]);
    const more = { from, branch, base, allowsCollaboration, versions: [] };
    const it = world.addIssuable(project, "merge_requests", login, body.title, more);
    addVersion(world, it);
    it.description = runQuickActions(world, it, login, body.description ?? "");
    changed(world, it);
    return shapes.either(world, it);
  }),

  route("PUT", `${ONE}/merge`, (call) => {
    const { world, login, it, body } = call;
    needDeveloper(call);
    if (it.state !== "opened" || shapes.isDraft(it)) refuse(405, "405 Method Not Allowed");
    if (body.merge_when_pipeline_succeeds) it.mergeUser = login;
    else merge(world, it, login);
    return shapes.either(world, it);
  }),

  route("POST", `${ONE}/cancel_merge_when_pipeline_succeeds`, ({ world, login, project, it }) => {
    if (world.role(login, project) < 30 && it.author !== login) refuse(401, "401 Unauthorized");
    if (!it.mergeUser || it.cannotBeSaved)
      return { status: "error", message: "Can't cancel the automatic merge", http_status: 406 };
    it.mergeUser = null;
    return { status: "success" };
  }),

  route("POST", `${ONE}/approve`, ({ world, login, it }) => {
    if (it.author === login) refuse(401, "401 Unauthorized");
    recordVerdict(world, it, login, "approved this merge request");
    return {};
  }),

  // Only the paid editions have it.
  route("GET", `${ONE}/approval_state`, () => refuse(404, "404 Not Found")),

  route("POST", `${ONE}/unapprove`, ({ world, login, it }) => {
    recordVerdict(world, it, login, "unapproved this merge request");
    return {};
  }),

  route("GET", `${ONE}/versions`, ({ it, page }) => page(it.versions.toReversed()).map(shapes.version)),

  route("GET", `${ONE}/versions/:version`, ({ world, it, params }) => {
    const version = found(it.versions.find(({ id }) => id === Number(params.version)));
    return { ...shapes.version(version), diffs: diffsOf(world, it, version) };
  }),

  route("GET", `${ONE}/discussions`, ({ world, it, page }) =>
    page([...new Set(it.notes.map((note) => note.discussion))]).map((id) =>
      shapes.discussion(
        world,
        id,
        it.notes.filter((note) => note.discussion === id),
      ),
    ),
  ),

  route("POST", `${ONE}/discussions`, (call) => {
    const { world, it, body } = call;
    const position = body.position ? checkedPosition(world, it, body.position) : undefined;
    const note = writeNote(call, body.body, { type: "DiscussionNote", position });
    return shapes.discussion(world, note.discussion, [note]);
  }),

  route("POST", `${ONE}/discussions/:discussion/notes`, (call) => {
    const { discussion, position } = found(call.it.notes.find((note) => note.discussion === call.params.discussion));
    return shapes.note(call.world, writeNote(call, call.body.body, { type: "DiscussionNote", discussion, position }));
  }),
];
