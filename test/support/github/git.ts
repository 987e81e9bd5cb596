import { spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { write } from "../scratch.js";
import { Answer } from "./route.js";
import { changed, emit } from "./webhooks.js";

// It asks only that each commit has a signature, not whose.
const requireSignatures = `#!/bin/sh
while read old new ref; do
  for commit in $(git rev-list "$new" --not --all); do
    git cat-file commit "$commit" | sed '/^$/q' | grep -q '^gpgsig' && continue
    echo "error: GH013: Repository rule violations found for $ref. Commits must have verified signatures." >&2
    exit 1
  done
done
`;

// A workflow file may be pushed without the permission only if some branch has that very file already.
const guardWorkflows = `#!/bin/sh
while read old new ref; do
  for path in $(git ls-tree -r --name-only "$new" .github/workflows); do
    for branch in $(git for-each-ref --format='%(refname)' refs/heads); do
      [ "$(git rev-parse -q --verify "$branch:$path")" = "$(git rev-parse "$new:$path")" ] && continue 2
    done
    echo "refusing to allow a Personal Access Token to create or update workflow $path without workflow scope" >&2
    exit 1
  done
done
`;

export function installHooks(space) {
  for (const [name, script] of Object.entries({ signed: requireSignatures, workflows: guardWorkflows })) {
    write(space.root, { [`${name}/pre-receive`]: script });
    chmodSync(join(space.root, name, "pre-receive"), 0o755);
  }
}

const openPullsFrom = (world, from) =>
  world.repos.flatMap((repo) =>
    repo.issues.filter((issue) => issue.open && issue.pull?.from === from).map((issue) => ({ repo, issue })),
  );

export function fetchHead(world, repo, { number, pull }) {
  if (pull.from === repo) world.git(repo, "update-ref", `refs/pull/${number}/head`, pull.head);
  else world.git(repo, "fetch", pull.from.dir, `+refs/heads/${pull.branch}:refs/pull/${number}/head`);
}

/** Catches up with the branches on disk. */
export function pushed(world, from) {
  const before = from.branches;
  from.pushedAt = world.stamp();
  const lines = world.git(from, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads");
  from.branches = new Map(lines.split("\n").map((line) => line.split(" ")));
  for (const [branch, after] of from.branches) {
    if (before.get(branch) !== after) emit(world, from, "push", { ref: `refs/heads/${branch}`, after });
  }
  for (const { repo, issue } of openPullsFrom(world, from)) {
    const head = from.branches.get(issue.pull.branch);
    if (!head || head === issue.pull.head) continue;
    issue.pull.head = head;
    fetchHead(world, repo, issue);
    changed(world, repo, issue, "synchronize");
  }
}

const mayPush = (world, login, from) =>
  world.mayWrite(login, from) ||
  openPullsFrom(world, from).some(({ repo, issue }) => issue.pull.editable && world.mayWrite(login, repo));

/** Smart HTTP, by git's own CGI program. Every repository is private. */
export async function serveGit(world, { request, url, login, bytes, fromHarness }, name, rest) {
  if (!login) return new Answer(401, "Invalid username or token.", { "www-authenticate": 'Basic realm="GitHub"' });
  const repo = world.findRepo(name) ?? world.formerRepo(name);
  if (!repo) return new Answer(404, "Repository not found.");
  if (url.href.endsWith("git-receive-pack") && !mayPush(world, login, repo)) {
    return new Answer(403, `Permission to ${repo.name}.git denied to ${login}.`);
  }

  const rule = world.signedCommits ? "signed" : world.denied.has("workflows") && "workflows";
  const hooks = rule && !fromHarness ? ["-c", `core.hooksPath=${join(world.space.root, rule)}`] : [];
  const settings = ["-c", "receive.hideRefs=refs/pull", "-c", "uploadpack.allowAnySHA1InWant=true", ...hooks];
  const backend = spawn("git", [...settings, "http-backend"], {
    stdio: ["pipe", "pipe", "ignore"],
    env: {
      ...world.space.env,
      GIT_PROJECT_ROOT: repo.dir,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"] ?? "",
      PATH_INFO: rest,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      REMOTE_USER: login,
      CONTENT_TYPE: request.headers["content-type"] ?? "",
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"] ?? "",
    },
  });
  backend.stdin.on("error", () => {}).end(bytes);
  const output = Buffer.concat(await backend.stdout.toArray());
  if (rest === "/git-receive-pack") pushed(world, repo);

  const split = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, split).toString().split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  return new Answer(Number.parseInt(Status, 10), output.subarray(split + 4), headers);
}
