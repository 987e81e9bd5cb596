import { randomUUID } from "node:crypto";
import { GraphQLError } from "graphql";
import { rewritten } from "./editor.js";
import { connection } from "./lists.js";

const UUID_V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;

function refuse(message) {
  throw new GraphQLError(message, { extensions: { type: "invalid input", code: "INPUT_ERROR", userError: true } });
}

const one = (all, type, id) =>
  all.find((each) => [each.id, each.identifier, each.oldIdentifier].includes(id)) ??
  refuse(`Entity not found: ${type}`);

function newId(all, id = randomUUID()) {
  if (!UUID_V4.test(id)) refuse("id must be a UUID");
  return all.some((each) => each.id === id) ? refuse("conflict on insert") : id;
}

/** The fields of `Query` and `Mutation`, for one user. */
export function resolvers(world, user) {
  const stamp = async () => new Date(await world.stamp()).toISOString();
  const issue = ({ id }) => one(world.issues, "Issue", id);
  const comment = ({ id }) => one(world.comments, "Comment", id);
  const label = (id) => one(world.labels, "IssueLabel", id);

  return {
    viewer: user,
    issue,
    comment,
    users: connection(() => world.users),
    teams: connection(() => world.teams),
    issues: connection(() => world.issues),
    comments: connection(() => world.comments),
    issueLabels: connection(() => world.labels),

    async issueCreate({ input: { teamId, title, description } }) {
      const team = one(world.teams, "Team", teamId);
      const createdAt = await stamp();
      const number = world.issues.filter((each) => each.team === team).length + 1;
      const identifier = `${team.key}-${number}`;
      const made = {
        ...{ id: randomUUID(), team, number, identifier, title, createdAt, updatedAt: createdAt, creator: user },
        description: rewritten(description) || null,
        url: `${world.site}/acme/issue/${identifier}/a-ticket`,
        state: team.allStates[0],
        labelIds: [],
        changes: [],
        labels: connection(() => made.labelIds.map(label)),
        history: connection(() => made.changes),
        comments: connection(() => world.comments.filter((each) => each.issue === made)),
      };
      world.issues.push(made);
      return { success: true, issue: made };
    },

    async issueUpdate({ id, input: { addedLabelIds = [], removedLabelIds = [], assigneeId, stateId } }) {
      const found = issue({ id });
      if (removedLabelIds.some((each) => !found.labelIds.includes(each))) refuse("Label not on issue");
      if (addedLabelIds.map(label).some(({ team }) => team && team !== found.team))
        refuse("LabelIds for incorrect team");
      const updatedAt = await stamp();
      const change = { id: randomUUID(), actor: user, createdAt: updatedAt, updatedAt };
      Object.assign(change, { addedLabels: addedLabelIds.map(label), removedLabels: removedLabelIds.map(label) });
      found.labelIds = [...new Set([...found.labelIds, ...addedLabelIds])].filter(
        (each) => !removedLabelIds.includes(each),
      );
      if (assigneeId !== undefined) {
        Object.assign(change, { fromAssigneeId: found.assignee?.id, toAssigneeId: assigneeId });
        found.assignee = assigneeId && one(world.users, "User", assigneeId);
      }
      if (stateId) found.state = one(found.team.allStates, "WorkflowState", stateId);
      found.updatedAt = updatedAt;
      if (Date.parse(updatedAt) - Date.parse(found.createdAt) >= world.unrecordedSeconds * 1000)
        found.changes.push(change);
      return { success: true, issue: found };
    },

    async issueDelete({ id }) {
      const updatedAt = await stamp();
      return {
        success: true,
        entity: Object.assign(issue({ id }), { trashed: true, archivedAt: updatedAt, updatedAt }),
      };
    },

    issueLabelCreate({ input: { name, teamId } }) {
      const team = teamId && one(world.teams, "Team", teamId);
      const clashes = (other) =>
        other.name.toLowerCase() === name.toLowerCase() && (!other.team || other.team === team);
      if (world.labels.some(clashes)) refuse("duplicate label name");
      world.labels.push({ id: randomUUID(), name, team });
      return { success: true, issueLabel: world.labels.at(-1) };
    },

    // The issue's `updatedAt` stays as it is.
    async commentCreate({ input: { id, issueId, body } }) {
      const createdAt = await stamp();
      const made = {
        id: newId(world.comments, id),
        issue: issue({ id: issueId }),
        user,
        createdAt,
        updatedAt: createdAt,
      };
      world.comments.push({ ...made, body: rewritten(body) });
      return { success: true, comment: world.comments.at(-1) };
    },

    async commentUpdate({ id, input: { body } }) {
      const editedAt = await stamp();
      return { success: true, comment: Object.assign(comment({ id }), { body: rewritten(body), editedAt }) };
    },

    commentDelete({ id }) {
      world.comments.splice(world.comments.indexOf(comment({ id })), 1);
      return { success: true };
    },

    reactionCreate({ input: { id, commentId, emoji } }) {
      world.reactions.push({ id: newId(world.reactions, id), comment: comment({ id: commentId }), emoji });
      return { success: true };
    },
  };
}
