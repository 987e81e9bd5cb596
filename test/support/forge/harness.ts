import { trackers } from "../../../src/config/tracker-schema.js";
import { client } from "./client.js";
import { gitAs } from "./git.js";
import { person } from "./person.js";

/** The daemon is bot. alice and bob may write to the repositories of acme; mallory may only read and comment. */
export const logins = ["bot", "alice", "bob", "mallory"];
export const writers = ["bot", "alice", "bob"];

/** The settings of every adapter. None of them points at a real service. */
export function settingsWith(given) {
  const defaults = Object.entries(trackers.parse({}));
  const nowhere = defaults.map(([kind, each]) => [
    kind,
    { ...each, url: each.url && "http://127.0.0.1:1", ...given[kind] },
  ]);
  return Object.fromEntries(nowhere);
}

/** The face that `startGitHub` and `startGitea` share, so that one story runs on both. */
export function harness({ kind, url, api, tokens, space, dialect, more = {} }) {
  const tokenEnv = `${kind.toUpperCase()}_TOKEN`;
  const forge = {
    dialect,
    clientOf: (login) => client(api, `token ${tokens[login]}`),
    gitOf: (login) => ({ ...gitAs(space, login, tokens[login]), ...dialect.gitOf?.(login) }),
  };
  const { call, list } = forge.clientOf("alice");
  const git = forge.gitOf("alice");
  let created = 0;

  async function createRepo({ name = "", files = { "README.md": "# Shop\n" } as object, defaultBranch = "main" } = {}) {
    const short = name || (created++ === 0 ? "shop" : `shop-${created}`);
    const made = await call("POST", "/orgs/acme/repos", { name: short, default_branch: defaultBranch });
    const at = (path = "") => `/repos/${repo.name}${path}`;
    const as = (login) => person({ forge, repo, login });
    const repo = {
      /** `github:acme/shop`, as it was created. */
      ref: `${kind}:${made.full_name}`,
      name: made.full_name,
      cloneUrl: made.clone_url,
      defaultBranch,
      as,
      /** Names a pull request where `comment` and the like take a ticket's number. */
      pullThread: (number) => number,
      headRef: (number) => `refs/pull/${number}/head`,
      issue: async (number) => {
        const { title, body, state, html_url } = await call("GET", at(`/issues/${number}`));
        return { title, body, open: state === "open", url: html_url };
      },
      /** Oldest first. */
      comments: async (thread) =>
        (await list(at(`/issues/${thread}/comments`))).map(({ id, user, body }) => ({
          id: String(id),
          author: user?.login ?? null,
          body,
        })),
      /** As the forge's API gives them. */
      reviews: (pull) => list(at(`/pulls/${pull}/reviews`)),
      /** A pull request's inline comments, oldest first. */
      inlineComments: (pull) => dialect.inlineComments({ call, list, at, pull }),
      reactions: async (id) =>
        ((await call("GET", at(`/issues/comments/${id}/reactions`))) ?? []).map((reaction) => reaction.content),
      /** A ticket's, or with no number the repository's. */
      labels: async (number?) =>
        (await list(at(number ? `/issues/${number}/labels` : "/labels"))).map((label) => label.name).sort(),
      /** Open and closed, oldest first. */
      pulls: async () => (await list(at("/pulls"), "state=all")).map(describePull),
      /** The commit's status named the-loop, or null. */
      async status(commit) {
        const { statuses } = await call("GET", at(`/commits/${commit}/status`));
        const ours = statuses?.find(({ context }) => context === "the-loop");
        return ours ? { state: ours.state ?? ours.status, description: ours.description } : null;
      },
      /** The branch's commit, or null. */
      head: (branch) => git.head(repo.cloneUrl, branch),
      /** The file's text, or null. */
      file: (branch, path) => git.inspect(repo.cloneUrl, "show", `${branch}:${path}`).catch(() => null),
      /** Any git command, in a fresh bare clone. */
      git: (...args) => git.inspect(repo.cloneUrl, ...args),
      addWebhook: (url, secret) =>
        call("POST", at("/hooks"), { ...dialect.hook, active: true, config: { url, secret, content_type: "json" } }),
      async setDefaultBranch(branch) {
        await call("PATCH", at(), { default_branch: branch });
        repo.defaultBranch = branch;
      },
      async rename(to) {
        const { full_name, clone_url } = await call("PATCH", at(), { name: to });
        Object.assign(repo, { name: full_name, cloneUrl: clone_url });
      },
    };
    await git.push(repo.cloneUrl, defaultBranch, files, null, "Begin");
    await dialect.ready?.(call, at());
    return Object.assign(repo, { bot: as("bot"), alice: as("alice"), bob: as("bob"), mallory: as("mallory") });
  }

  return {
    kind,
    tokens,
    createRepo,
    /** The `trackers:` of the operator's config. */
    trackers: { [kind]: { url, tokenEnv, ...more } },
    /** The same with its defaults, for `createSources`. */
    settings: settingsWith({ [kind]: { url, tokenEnv, ...more } }),
    /** For the daemon's environment. */
    env: { [tokenEnv]: tokens.bot },
    /** The same, when someone lends the daemon their own token. */
    envOf: (login) => ({ [tokenEnv]: tokens[login] }),
  };
}

const describePull = ({ number, title, body, state, merged_at, draft, user, head, base, html_url }) => ({
  number,
  title,
  body,
  state: merged_at ? "merged" : state,
  draft,
  author: user?.login ?? null,
  branch: head.ref,
  head: head.sha,
  base: base.ref,
  url: html_url,
});
