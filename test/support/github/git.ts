import { chmodSync } from "node:fs";
import { join } from "node:path";
import { gitBackend } from "../forge/bare-repository.js";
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

/** Every repository is private. */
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
  const answer = await gitBackend({ request, url, login, bytes }, repo.dir, rest, settings, world.space.env);
  if (rest === "/git-receive-pack") pushed(world, repo);
  return new Answer(answer.status, answer.body, answer.headers);
}
