import { until } from "../scratch.js";

/** What one user can do in one repository, on either forge. */
export function person({ forge, repo, login }) {
  const { call } = forge.clientOf(login);
  const git = forge.gitOf(login);
  const at = (path = "") => `/repos/${repo.name}${path}`;
  const headOf = async (pull) => (await call("GET", at(`/pulls/${pull}`))).head.sha;

  async function pushTo(url, branch, files, { from = repo.defaultBranch, message = "Change files" } = {}) {
    return git.push(url, branch, files, (await git.head(url, branch)) ? branch : from, message);
  }

  async function openPull({ branch, base = repo.defaultBranch, title = "A change", body = "" }) {
    return (await call("POST", at("/pulls"), { head: branch, base, title, body })).number;
  }

  return {
    login,
    /** Gives its number. */
    openIssue: async (title = "A ticket", body = "") => (await call("POST", at("/issues"), { title, body })).number,
    editIssue: (number, text) => call("PATCH", at(`/issues/${number}`), text),
    /** A ticket, or a pull request unmerged. */
    close: (number) => call("PATCH", at(`/issues/${number}`), { state: "closed" }),
    reopen: (number) => call("PATCH", at(`/issues/${number}`), { state: "open" }),
    /** Gives its id. */
    comment: async (thread, body) => String((await call("POST", at(`/issues/${thread}/comments`), { body })).id),
    editComment: (id, body) => call("PATCH", at(`/issues/comments/${id}`), { body }),
    deleteComment: (id) => call("DELETE", at(`/issues/comments/${id}`)),

    async label(number, name) {
      const known = await call("GET", at("/labels"));
      if (!known.some((label) => label.name === name)) await call("POST", at("/labels"), { name, color: "ffffff" });
      await call("POST", at(`/issues/${number}/labels`), { labels: [name] });
    },

    async unlabel(number, name) {
      const { id } = (await call("GET", at("/labels"))).find((label) => label.name === name);
      const key = repo.ref.startsWith("gitea:") ? id : encodeURIComponent(name);
      await call("DELETE", at(`/issues/${number}/labels/${key}`));
    },
    /** Leaves the ticket with these assignees and no others. */
    assign: (number, ...assignees) => call("PATCH", at(`/issues/${number}`), { assignees }),

    /** One commit on `branch`, which starts at `from` if it is new. Gives the commit. */
    push: (branch, files, options?) => pushTo(repo.cloneUrl, branch, files, options),
    rebase: (branch) => git.rebase(repo.cloneUrl, branch, repo.defaultBranch),
    /** Gives its number. */
    openPull,

    /** Pushes `files` to `branch` of a fork and opens a pull request from there. `editable` lets maintainers push to it. */
    async forkAndOpenPull({ branch, files, editable = false, ...text }) {
      const fork = await call("POST", at("/forks"), {});
      const head = await pushTo(fork.clone_url, branch, files);
      const number = await openPull({ ...text, branch: `${login}:${branch}` });
      await call("PATCH", at(`/pulls/${number}`), { [forge.dialect.editableField]: editable });
      return { number, head, cloneUrl: fork.clone_url, push: (more) => pushTo(fork.clone_url, branch, more) };
    },

    /** `state` is approved, changes-requested, commented or pending; `inline` is [{ path, line, body, side? }]. Gives its id. */
    async review(pull, state, body = "", inline = []) {
      const event = forge.dialect.reviewEvents[state];
      const comments = inline.map(forge.dialect.inline);
      const review = { event, body, comments, commit_id: await headOf(pull) };
      return String((await call("POST", at(`/pulls/${pull}/reviews`), review)).id);
    },
    /** Submits a pending review. Only Gitea takes this. */
    submitReview: (pull, id, state, body) =>
      call("POST", at(`/pulls/${pull}/reviews/${id}`), { event: forge.dialect.reviewEvents[state], body }),
    /** Answers the inline comment that holds `text`, as the Reply button does. */
    async replyTo(pull, text, body) {
      const comment = (await repo.inlineComments(pull)).find((each) => each.body.includes(text));
      await forge.dialect.reply({ call, at, repo, login, pull, comment, body });
    },
    /** Uploads a file while writing on the thread. Gives its link. */
    upload: (thread, name, bytes) => forge.dialect.upload({ login, path: at(`/issues/${thread}`), name, bytes }),
    /** Has the forge merge once the checks pass. One must be pending. */
    autoMerge: (pull) => until(() => forge.dialect.autoMerge({ call, at, pull, login }).then(() => true)),
    /** Edits the review's last inline comment. */
    async editInline(pull, review, body) {
      const { list, edit } = forge.dialect.inlinePaths(pull, review);
      await call("PATCH", at(`${edit}/${(await call("GET", at(list))).at(-1).id}`), { body });
    },
    dismissReview: (pull, id) =>
      call(forge.dialect.dismissMethod, at(`/pulls/${pull}/reviews/${id}/dismissals`), { message: "Out of date" }),

    /** `state` is success, failure or pending. On GitHub it is an Actions job, and on Gitea a commit status. */
    setCheck: (commit, { name = "ci", state, log = "" }) =>
      forge.dialect.setCheck(repo, commit, { name, state, log }, call),
    setStatus: (commit, { name = "ci", state, log = "" }) =>
      call("POST", at(`/statuses/${commit}`), { context: name, state, description: log }),

    /** Gitea refuses until it has worked out, in the background, that the pull request can be merged. */
    merge: (pull, patience = 20_000) =>
      until(() => forge.dialect.merge(call, at(`/pulls/${pull}/merge`)).then(() => true), patience),
  };
}
