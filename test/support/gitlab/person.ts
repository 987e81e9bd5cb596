import { Gitlab } from "@gitbeaker/rest";
import { pushAs } from "./git.js";
import { recordVerdict } from "./merge-request-routes.js";
import { addStatus } from "./project-routes.js";

/** The people in a test use Gitbeaker, a client that this project did not write. */
export const clientOf = (world, login) =>
  new Gitlab({ host: world.site, token: `token-of-${login}`, rateLimits: {}, queryTimeout: null });

/** A thread is an issue's number, or a merge request's as `!7`. So is the first part of a comment's id. */
export function placeOf(api, threadOrId) {
  const [, mark, iid, note] = /^(!?)(\d+)(?:\/(\d+))?$/.exec(threadOrId);
  const [issuables, notes, awards] = mark
    ? [api.MergeRequests, api.MergeRequestNotes, api.MergeRequestNoteAwardEmojis]
    : [api.Issues, api.IssueNotes, api.IssueNoteAwardEmojis];
  return { issuables, notes, awards, iid: Number(iid), note: Number(note) };
}

const STATES = { failure: "failed", error: "failed" };

/** What one user can do in one project. The names are those of ../forge/person.ts. */
export function person(world, project, repo, login) {
  const api = clientOf(world, login);
  const { id } = project;
  const edit = (thread, fields) => placeOf(api, thread).issuables.edit(id, placeOf(api, thread).iid, fields);
  const pushTo = (target, branch, files, { from = project.defaultBranch, message = "Change files" } = {}) =>
    pushAs(world, login, target, { branch, files, from, message });

  async function comment(thread, body, options = {}) {
    const { notes, iid } = placeOf(api, thread);
    return `${thread}/${(await notes.create(id, iid, body, options)).id}`;
  }

  return {
    login,
    openIssue: async (title = "A ticket", description = "") =>
      (await api.Issues.create(id, title, { description })).iid,
    editIssue: (number, { title, body }) => edit(number, { title, description: body }),
    close: (thread) => edit(thread, { stateEvent: "close" }),
    reopen: (thread) => edit(thread, { stateEvent: "reopen" }),
    label: (number, name) => edit(number, { addLabels: name }),
    unlabel: (number, name) => edit(number, { removeLabels: name }),
    assign: (number, ...logins) => edit(number, { assigneeIds: logins.map(world.userId) }),

    comment,
    editComment(commentId, body) {
      const { notes, iid, note } = placeOf(api, commentId);
      return notes.edit(id, iid, note, { body });
    },
    deleteComment(commentId) {
      const { notes, iid, note } = placeOf(api, commentId);
      return notes.remove(id, iid, note);
    },
    async upload(_thread, filename, bytes) {
      const { full_path } = await api.Projects.uploadForReference(id, { content: new Blob([bytes]), filename });
      return world.site + full_path;
    },

    push: async (branch, files, options?) => pushTo(project, branch, files, options),
    openPull: async ({ branch, base = project.defaultBranch, title = "A change", body = "" }) =>
      (await api.MergeRequests.create(id, branch, base, title, { description: body })).iid,

    async forkAndOpenPull({ branch, files, editable = false, title = "A change", body = "" }) {
      const made = await api.Projects.fork(id);
      const fork = world.projectNamed(made.path_with_namespace);
      const head = pushTo(fork, branch, files);
      const options = { description: body, targetProjectId: id, allowCollaboration: editable };
      const { iid } = await api.MergeRequests.create(fork.id, branch, project.defaultBranch, title, options);
      return { number: iid, head, cloneUrl: made.http_url_to_repo, push: (more) => pushTo(fork, branch, more) };
    },

    /** Publishes the notes on the diff, then the summary, then the verdict, as the Submit button does. */
    async review(pull, state, body = "", inline = []) {
      const { base_sha, start_sha, head_sha } = (await api.MergeRequests.show(id, pull)).diff_refs;
      if (state === "pending") return null;
      for (const { path, line, side, body } of inline) {
        const commits = { baseSha: base_sha, startSha: start_sha, headSha: head_sha };
        const place = { oldPath: path, newPath: path, [side === "old" ? "oldLine" : "newLine"]: line };
        const position = { positionType: "text" as const, ...commits, ...place };
        await api.MergeRequestDiscussions.create(id, pull, body, { position });
      }
      if (body) await comment(`!${pull}`, body);
      if (state === "approved") await api.MergeRequestApprovals.approve(id, pull);
      // Only the page and GraphQL can request changes.
      const it = project.merge_requests[pull - 1];
      if (state === "changes-requested") recordVerdict(world, it, login, "requested changes");
      return String(it.notes.findLast((note) => note.system || note.position)?.id);
    },
    async replyTo(pull, text, body) {
      const { discussion } = (await repo.inlineComments(pull)).find((each) => each.body.includes(text));
      await api.MergeRequestDiscussions.addNote(id, pull, discussion, body);
    },
    editInline: (pull, review, body) => api.MergeRequestNotes.edit(id, pull, Number(review), { body }),
    dismissReview: (pull) => api.MergeRequestApprovals.unapprove(id, pull),

    /** A pipeline's job, with the marks that a runner puts in its log. */
    async setCheck(sha, { name = "ci", state, log = "", ...more }) {
      const trace = `section_start:1700000000:step_script\r\x1b[0K${log}\nsection_end:1700000001:step_script\r\x1b[0K`;
      addStatus(world, project, { sha, name, state: STATES[state] ?? state, trace, ...more });
    },
    setStatus: (sha, { name = "ci", state, log = "" }) =>
      api.Commits.editStatus(id, sha, STATES[state] ?? state, { name, description: log }),

    merge: (pull) => api.MergeRequests.merge(id, pull),
    autoMerge: (pull) => api.MergeRequests.merge(id, pull, { mergeWhenPipelineSucceeds: true }),
  };
}
