import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { client } from "./forge/client.js";
import { startOnFreePort } from "./forge/free-port.js";
import { harness, logins, writers } from "./forge/harness.js";
import { installed } from "./forge/install.js";
import { failNextJob, replyOnPage } from "./gitea-pages.js";
import { scratch, until, write } from "./scratch.js";

export const password = "made-up-password";
const nobody = 65534;

const config = (root, port) => `
WORK_PATH = ${root}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$16
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
LEVEL = Warn
`;

const hasProcessIn = (folder) =>
  readdirSync("/proc").some((pid) => {
    try {
      return /^\d+$/.test(pid) && readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
    } catch {
      // It has ended, or is someone else's.
      return false;
    }
  });

/** A real Gitea on loopback, with the face of `startGitHub`. It stops with the test; with `keep`, call `stop`. */
export const startGitea = ({ keep = false } = {}) => startOnFreePort((port) => startGiteaOn(port, keep));

async function startGiteaOn(port, keep) {
  const create = (folder) => [
    "micromamba",
    "create",
    "-y",
    "-p",
    folder,
    "-c",
    "conda-forge",
    "--no-deps",
    "gitea=1.25",
  ];
  const prefix = await installed("gitea-1.25", create);
  const space = scratch({ keep: true });
  const site = scratch({ keep: true });
  const url = `http://127.0.0.1:${port}`;

  // Gitea will not run as root, and nobody may be unable to see into the project's folder.
  const gitea = join(site.root, "gitea");
  copyFileSync(join(prefix, "bin/gitea"), gitea);
  write(site.root, { "custom/conf/app.ini": config(site.root, port) });
  const asRoot = process.getuid() === 0;
  if (asRoot) execFileSync("chown", ["-R", `${nobody}:${nobody}`, site.root]);
  // A zone other than UTC, since Gitea writes its times in the server's.
  const env = { ...site.env, USER: "gitea", TZ: "Asia/Tokyo" };
  const options = { cwd: site.root, env, ...(asRoot && { uid: nobody, gid: nobody }) };

  const server = spawn(gitea, ["web"], options);
  const exited = once(server, "exit");
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += text));
  async function stop() {
    server.kill("SIGKILL");
    await exited;
    // The git processes that it started outlive it, and may still be writing.
    await until(() => !hasProcessIn(site.root));
    space.remove();
    site.remove();
  }
  if (!keep) onTestFinished(stop);

  try {
    await until(async () => server.exitCode !== null || (await fetch(`${url}/api/v1/version`)).ok);
    if (server.exitCode !== null) throw new Error(`It exited with ${server.exitCode}`);
    const admin = ["--admin", "--username", "operator", "--password", password, "--email", "operator@example.com"];
    await promisify(execFile)(gitea, ["admin", "user", "create", ...admin], options);
    const api = `${url}/api/v1`;
    return {
      ...harness({
        kind: "gitea",
        url,
        api,
        space,
        dialect: { ...dialect, ...byHand(url) },
        tokens: await addUsers(api),
      }),
      ...extras(api),
      stop,
      site: url,
    };
  } catch (error) {
    await stop();
    throw new Error(`Gitea did not start:\n${log}`, { cause: error });
  }
}

const signedIn = (api, login) => client(api, `Basic ${btoa(`${login}:${password}`)}`).call;

async function addToken(api, login, scopes) {
  return (await signedIn(api, login)("POST", `/users/${login}/tokens`, { name: scopes.join(), scopes })).sha1;
}

async function addUsers(api) {
  const admin = signedIn(api, "operator");
  const tokens = {};
  for (const username of logins) {
    await admin("POST", "/admin/users", {
      username,
      password,
      email: `${username}@example.com`,
      must_change_password: false,
    });
    // The bot has just the scopes that docs/forges.md asks for.
    const scopes = username === "bot" ? ["write:issue", "write:repository", "read:user"] : ["all"];
    tokens[username] = await addToken(api, username, scopes);
  }
  await admin("POST", "/admin/users/alice/orgs", { username: "acme" });
  const units_map = { "repo.code": "write", "repo.issues": "write", "repo.pulls": "write", "repo.actions": "read" };
  const team = await admin("POST", "/orgs/acme/teams", {
    name: "writers",
    permission: "write",
    includes_all_repositories: true,
    units_map,
  });
  for (const login of writers) await admin("PUT", `/teams/${team.id}/members/${login}`);
  return tokens;
}

const byHand = (site) => ({
  reply: ({ repo, login, pull, comment, body }) =>
    replyOnPage({ site, login, password }, `/${repo.name}/pulls/${pull}`, comment, body),
  async upload({ login, path, name, bytes }) {
    const body = new FormData();
    body.set("attachment", new Blob([bytes]), name);
    const headers = { authorization: `Basic ${btoa(`${login}:${password}`)}` };
    return (await (await fetch(`${site}/api/v1${path}/assets`, { method: "POST", headers, body })).json())
      .browser_download_url;
  },
});

const extras = (api) => ({
  asAdmin: signedIn(api, "operator"),
  makePrivate: (repo) => signedIn(api, "alice")("PATCH", `/repos/${repo.name}`, { private: true }),
  /** Makes the repository private, to its writers and these people. */
  async setReaders(repo, readers) {
    const call = signedIn(api, "alice");
    await call("PATCH", `/repos/${repo.name}`, { private: true });
    for (const login of readers)
      await call("PUT", `/repos/${repo.name}/collaborators/${login}`, { permission: "read" });
  },
  addOAuthApp: (callback) =>
    signedIn(api, "operator")("POST", "/user/applications/oauth2", {
      name: "the-loop",
      redirect_uris: [callback],
      confidential_client: true,
    }),
  async failNextJob(repo, log) {
    const { token } = await signedIn(api, "alice")("POST", `/repos/${repo.name}/actions/runners/registration-token`);
    await failNextJob(new URL(api).origin, token, log);
  },
  addToken: (login, scopes) => addToken(api, login, scopes),
  /** What they wrote stays, credited to "Ghost". They must own no fork. */
  deleteUser: (login) => signedIn(api, "operator")("DELETE", `/admin/users/${login}`),
});

const dialect = {
  reviewEvents: {
    approved: "APPROVED",
    "changes-requested": "REQUEST_CHANGES",
    commented: "COMMENT",
    pending: "PENDING",
  },
  inline: ({ path, body, line, side }) => ({ path, body, [side === "old" ? "old_position" : "new_position"]: line }),
  async inlineComments({ call, list, at, pull }) {
    const reviews = await list(at(`/pulls/${pull}/reviews`));
    const comments = await Promise.all(
      reviews.map(({ id }) => call("GET", at(`/pulls/${pull}/reviews/${id}/comments`))),
    );
    return comments.flat().sort((a, b) => a.id - b.id);
  },
  /** Gitea waits only for checks that the base requires, and merges at once if it requires none. */
  async autoMerge({ call, at, pull }) {
    const rule_name = (await call("GET", at(`/pulls/${pull}`))).base.ref;
    const rule = { rule_name, enable_push: true, enable_status_check: true, status_check_contexts: ["ci"] };
    if ((await call("GET", at("/branch_protections"))).length === 0)
      await call("POST", at("/branch_protections"), rule);
    await call("POST", at(`/pulls/${pull}/merge`), { Do: "merge", merge_when_checks_succeed: true });
  },
  editableField: "allow_maintainer_edit",
  dismissMethod: "POST",
  inlinePaths: (pull, review) => ({ list: `/pulls/${pull}/reviews/${review}/comments`, edit: "/issues/comments" }),
  hook: { type: "gitea", events: ["push", "issues", "issue_comment", "pull_request", "status"] },
  merge: (call, path) => call("POST", path, { Do: "merge" }),
  setCheck: (repo, commit, { name, state, log }, call) =>
    call("POST", `/repos/${repo.name}/statuses/${commit}`, { context: name, state, description: log }),
  /** Gitea learns of a first push in the background. */
  ready: (call, path) => until(async () => !(await call("GET", path)).empty),
};
