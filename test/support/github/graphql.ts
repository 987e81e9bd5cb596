import { changed } from "./webhooks.js";

const unknown = { errors: [{ type: "NOT_FOUND", message: "Could not resolve to a node with that global id" }] };

function markReady({ world, variables }) {
  for (const repo of world.repos) {
    const issue = repo.issues.find(({ pull }) => `PR_${pull?.id}` === variables.id);
    if (!issue) continue;
    issue.pull.draft = false;
    changed(world, repo, issue, "ready_for_review");
    return { data: { markPullRequestReadyForReview: { clientMutationId: null } } };
  }
  return unknown;
}

const setAutoMerge =
  (on) =>
  ({ world, login, variables }) => {
    const issue = world.repos.flatMap((repo) => repo.issues).find(({ pull }) => `PR_${pull?.id}` === variables.id);
    if (!issue) return unknown;
    world.touch(issue).pull.autoMergedBy = on ? login : null;
    return { data: {} };
  };

function lastEdits({ world, variables }) {
  const comments = world.repos.flatMap((repo) => repo.comments);
  const reviews = world.repos.flatMap((repo) => repo.issues).flatMap(({ pull }) => pull?.reviews ?? []);
  const kinds = { IC: comments, PRR: reviews, PRRC: reviews.flatMap(({ inline }) => inline) };
  const edits = new Map(
    Object.entries(kinds).flatMap(([kind, all]) => all.map(({ id, editedAt = null }) => [`${kind}_${id}`, editedAt])),
  );
  if (!variables.ids.every((id) => edits.has(id))) return unknown;
  return { data: { nodes: variables.ids.map((id) => ({ id, lastEditedAt: edits.get(id) })) } };
}

const operations = {
  "markPullRequestReadyForReview(input: {pullRequestId: $id})": markReady,
  "nodes(ids: $ids) { ... on Comment { id lastEditedAt } }": lastEdits,
  "enablePullRequestAutoMerge(input: {pullRequestId: $id})": setAutoMerge(true),
  "disablePullRequestAutoMerge(input: {pullRequestId: $id})": setAutoMerge(false),
  "viewer { login }": ({ login }) => ({ data: { viewer: { login } } }),
};

/** It knows a few operations by their text, and gives undefined for any other. */
export const graphql = ({ world, login, body: { query, variables } }) =>
  Object.entries(operations).find(([text]) => query.includes(text))?.[1]({ world, login, variables });
