import { onTestFinished } from "vitest";
import { gitAs } from "../forge/git.js";
import { logins, settingsWith } from "../forge/harness.js";
import { scratch } from "../scratch.js";
import { pushAs } from "./git.js";
import { clientOf, person, placeOf } from "./person.js";
import { listen } from "./server.js";
import { createWorld } from "./world.js";

const STATES = { opened: "open" };

/**
 * A GitLab of our own making, on loopback, with the face of ../forge/harness.ts. It answers from the test's process,
 * so the test must not block on a child that calls it. It stops with the test; with `keep`, call `stop`.
 */
export async function startGitLab({ keep = false } = {}) {
  const space = scratch({ keep: true });
  const world = createWorld(space);
  const { wire, close } = await listen(world);

  async function stop() {
    close();
    space.remove();
    if (wire.unexpected.length > 0) throw new Error(`The stand-in could not answer:\n${wire.unexpected.join("\n")}`);
  }
  if (!keep) onTestFinished(stop);

  const api = clientOf(world, "alice");
  const git = gitAs(space, "alice", "token-of-alice");

  async function createRepo({ name = "", files = { "README.md": "# Shop\n" } as object, defaultBranch = "main" } = {}) {
    const count = world.projects.length;
    const project = world.addProject(`acme/platform/${name || (count ? `shop-${count + 1}` : "shop")}`, defaultBranch);
    const { id } = project;
    pushAs(world, "alice", project, { branch: defaultBranch, files, from: null, message: "Begin" });
    const as = (login) => person(world, project, repo, login);
    const repo = {
      ref: `gitlab:${project.name}`,
      name: project.name,
      cloneUrl: `${world.site}/${project.name}.git`,
      defaultBranch,
      project,
      as,
      pullThread: (number) => `!${number}`,
      headRef: (number) => `refs/merge-requests/${number}/head`,
      async issue(number) {
        const { title, description, state, web_url } = await api.Issues.show(number, { projectId: id });
        return { title, body: description, open: state === "opened", url: web_url };
      },
      async comments(thread) {
        const { notes, iid } = placeOf(api, thread);
        return (await notes.all(id, iid, { sort: "asc", perPage: 100 }))
          .filter((note) => !note.system && note.type !== "DiffNote")
          .map((note) => ({ id: `${thread}/${note.id}`, author: note.author.username, body: note.body }));
      },
      inlineComments: async (pull) =>
        (await api.MergeRequestDiscussions.all(id, pull)).flatMap(({ id: discussion, notes }) =>
          notes.filter(({ type }) => type === "DiffNote").map((note) => ({ ...note, discussion })),
        ),
      async reactions(commentId) {
        const { awards, iid, note } = placeOf(api, commentId);
        return (await awards.all(id, iid, note)).map((award) => award.name);
      },
      async labels(thread?) {
        if (!thread) return (await api.ProjectLabels.all(id)).map((label) => label.name).sort();
        const { issuables, iid } = placeOf(api, thread);
        return (await issuables.all({ projectId: id })).find((each) => each.iid === iid).labels.sort();
      },
      pulls: async () =>
        (await api.MergeRequests.all({ projectId: id, sort: "asc" })).map((it) => ({
          ...{ number: it.iid, title: it.title, body: it.description ?? "", state: STATES[it.state] ?? it.state },
          ...{ draft: it.draft, author: it.author.username, url: it.web_url },
          ...{ branch: it.source_branch, head: it.sha, base: it.target_branch },
        })),
      async status(commit) {
        const ours = (await api.Commits.allStatuses(id, commit)).findLast((each) => each.name === "the-loop");
        return ours ? { state: ours.status, description: ours.description } : null;
      },
      head: async (branch) => project.branches.get(branch) ?? null,
      file: (branch, path) => git.inspect(repo.cloneUrl, "show", `${branch}:${path}`).catch(() => null),
      git: (...args) => git.inspect(repo.cloneUrl, ...args),
      addWebhook: (url, token) => api.ProjectHooks.add(id, url, { token }),
      async setDefaultBranch(branch) {
        repo.defaultBranch = (await api.Projects.edit(id, { defaultBranch: branch })).default_branch;
      },
      async rename(path) {
        const { path_with_namespace, http_url_to_repo } = await api.Projects.edit(id, { path });
        Object.assign(repo, { name: path_with_namespace, cloneUrl: http_url_to_repo });
      },
      switchIssuesOff: () => api.Projects.edit(id, { issuesAccessLevel: "disabled" }),
    };
    return Object.assign(repo, { bot: as("bot"), alice: as("alice"), bob: as("bob"), mallory: as("mallory") });
  }

  const trackers = { gitlab: { url: world.site, tokenEnv: "GITLAB_TOKEN" } };
  const envOf = (login) => ({ GITLAB_TOKEN: `token-of-${login}` });
  return {
    ...{ kind: "gitlab", site: world.site, world, stop, createRepo, trackers, envOf, env: envOf("bot") },
    tokens: Object.fromEntries(logins.map((login) => [login, `token-of-${login}`])),
    settings: settingsWith(trackers),
    /** Its API shows a review's notes, its summary and its verdict one by one. */
    showsReviewsInParts: true,
    /** The product's requests to the API, as `GET /projects/1001/issues?state=all`. */
    requests: wire.requests,
    /** The next `times` that match get `status`, after `before` has run; 0 drops the connection. With `lands`, each is carried out first. */
    failNext: (match, fault) => wire.faults.push({ match, times: 1, ...fault }),
    /** Moves its clock, back if negative. */
    advance: (seconds) => Object.assign(world, { skew: world.skew + seconds * 1000 }),
  };
}
