import { randomUUID } from "node:crypto";
import {
  defaultFieldResolver,
  GraphQLError,
  graphql,
  isEnumType,
  isListType,
  isNonNullType,
  isScalarType,
} from "graphql";
import { settingsWith } from "../forge/harness.js";
import { serve } from "../keyed/serve.js";
import { shown } from "./editor.js";
import { connection } from "./lists.js";
import { resolvers } from "./resolvers.js";
import { schema } from "./schema.js";

const NAMES = { bot: "Loop Bot", alice: "Alice Maintainer", bob: "Bob Reviewer", mallory: "Mallory Stranger" };
const STATES = {
  Todo: "unstarted",
  "In Progress": "started",
  "In Review": "started",
  Done: "completed",
  Canceled: "canceled",
};
const BLANKS = { Boolean: false, Int: 0, Float: 0, DateTime: "2020-01-01T00:00:00.000Z", JSONObject: {} };

const keyOf = (login) => `made-up-linear-key-of-${login}`;

/** The SDK asks for every field. One that the stand-in does not keep is blank. */
function fieldResolver(source, args, context, info) {
  const value = defaultFieldResolver(source, args, context, info);
  if (value !== undefined || !info.path.prev || !isNonNullType(info.returnType)) return value;
  const type = info.returnType.ofType;
  if (isEnumType(type)) return type.getValues()[0].value;
  return isListType(type) ? [] : isScalarType(type) ? (BLANKS[type.name] ?? "") : {};
}

async function run(world, user, source, variableValues) {
  const result = await graphql({ schema, source, variableValues, rootValue: resolvers(world, user), fieldResolver });
  // Only a refusal is meant. Anything else is a request that the schema does not allow, or that the stand-in does not know.
  const [error] = result.errors ?? [];
  if (error && !(error.originalError instanceof GraphQLError && error.extensions.type)) throw error;
  return result;
}

async function answer(world, { method, url, headers, text }) {
  const user = world.users.find(({ displayName }) => keyOf(displayName) === headers.authorization);
  if (!user) {
    const extensions = { type: "authentication error", code: "AUTHENTICATION_ERROR" };
    return { status: 400, body: { errors: [{ message: "Authentication required, not authenticated", extensions }] } };
  }
  if (method === "GET") {
    const file = world.files.get(url.pathname);
    return file
      ? { body: file.bytes, headers: { "content-disposition": `attachment; filename="${file.name}"` } }
      : { status: 404 };
  }
  const { query, variables } = JSON.parse(text);
  const quota = { limit: 2500, remaining: 2499, reset: world.now() + 3_600_000 };
  const told = Object.entries(quota).map(([name, value]) => [`x-ratelimit-requests-${name}`, value]);
  return { body: await run(world, user, query, variables), headers: Object.fromEntries(told) };
}

/**
 * A stand-in for Linear, with the face that the contracts expect. The product's requests are known by the names of
 * their operations. Linear's history leaves out an issue's first 180 seconds: `world.unrecordedSeconds` makes this one's.
 */
export async function startLinear(options = {}) {
  const users = Object.entries(NAMES).map(([login, name]) => {
    return { id: randomUUID(), name, displayName: login, email: `${login}@example.com` };
  });
  const world = {
    users,
    teams: [],
    issues: [],
    comments: [],
    labels: [],
    reactions: [],
    files: new Map(),
    unrecordedSeconds: 0,
  };
  const nameOf = ({ text }) => /(?:query|mutation) (\w+)/.exec(text)?.[1] ?? "GET";
  const server = await serve({ ...options, nameOf, answer: (call) => answer(world, call) });
  Object.assign(world, { now: server.now, stamp: server.stamp, site: server.site });
  const trackers = { linear: { url: server.site, tokenEnv: "LINEAR_API_KEY" } };
  const envOf = (login) => ({ LINEAR_API_KEY: keyOf(login) });

  function createRepo() {
    const key = world.teams.length === 0 ? "ENG" : `ENG${world.teams.length + 1}`;
    const allStates = Object.entries(STATES).map(([name, type]) => ({ id: randomUUID(), name, type }));
    const team = { id: randomUUID(), key, allStates, states: connection(() => allStates) };
    world.teams.push(team);
    const stored = (number) => world.issues.find(({ identifier }) => identifier === `${key}-${number}`);
    return {
      ...Object.fromEntries(users.map((user) => [user.displayName, person(world, team, user)])),
      ref: `linear:${key}`,
      name: key,
      stored,
      status: (number) => stored(number).state.name,
      labels: async (number) =>
        stored(number)
          .labels({})
          .nodes.map(({ name }) => name)
          .sort(),
      /** The comments as a reader sees them. */
      shown: (number) => world.comments.filter(({ issue }) => issue === stored(number)).map(({ body }) => shown(body)),
    };
  }

  return {
    ...server,
    kind: "linear",
    world,
    createRepo,
    trackers,
    settings: settingsWith(trackers),
    env: envOf("bot"),
    envOf,
  };
}

/** What one user can do in one team. */
function person(world, team, user) {
  const does = resolvers(world, user);
  const update = (number, input) => does.issueUpdate({ id: `${team.key}-${number}`, input });
  const labelId = (name) =>
    (
      world.labels.find((label) => label.name === name && label.team === team) ??
      does.issueLabelCreate({ input: { name, teamId: team.id } }).issueLabel
    ).id;

  return {
    login: user.id,
    name: user.name,
    openIssue: async (title = "A ticket", description = "") =>
      (await does.issueCreate({ input: { teamId: team.id, title, description } })).issue.number,
    comment: async (number, body) =>
      (await does.commentCreate({ input: { issueId: `${team.key}-${number}`, body } })).comment.id,
    editComment: (id, body) => does.commentUpdate({ id, input: { body } }),
    close: (number) => update(number, { stateId: team.allStates.find(({ name }) => name === "Done").id }),
    label: (number, name) => update(number, { addedLabelIds: [labelId(name)] }),
    unlabel: (number, name) => update(number, { removedLabelIds: [labelId(name)] }),
    assign: (number, assigneeId = null) => update(number, { assigneeId }),
    /** Gives its link. */
    async upload(_number, name, bytes) {
      const path = `/${randomUUID()}/${randomUUID()}/${randomUUID()}`;
      world.files.set(path, { name, bytes: Buffer.from(bytes) });
      return world.site + path;
    },
  };
}
