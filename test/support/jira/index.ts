import { settingsWith } from "../forge/harness.js";
import { serve } from "../keyed/serve.js";
import { shown, typed } from "./adf.js";
import { routes } from "./routes.js";
import { ACCOUNTS, emailOf, refusal, tokenOf, translated, zoned } from "./world.js";

const basic = (login) => `Basic ${btoa(`${emailOf(login)}:${tokenOf(login)}`)}`;

async function answer(world, { method, url, headers, text }) {
  const line = `${method} ${url.pathname.replace("/rest/api/3", "")}`;
  const patternOf = (route) => new RegExp(`^${route.replaceAll("*", "([^/]+)")}$`);
  const route = Object.keys(routes).find((each) => patternOf(each).test(line));
  const user = ACCOUNTS[Object.keys(ACCOUNTS).find((login) => basic(login) === headers.authorization)];
  const call = {
    world,
    user,
    query: url.searchParams,
    params: patternOf(route).exec(line).slice(1),
    body: JSON.parse(text || "{}"),
  };
  if (user === ACCOUNTS.bot) return translated(await routes[route](call), headers);
  if (user) return routes[route](call);
  // A wrong credential is taken for none, and only a header says so.
  const anonymous = route.includes("/search")
    ? routes[route](call)
    : refusal(route === "GET /myself" ? 401 : 404, "Not found");
  return { ...anonymous, headers: { "x-seraph-loginreason": "AUTHENTICATED_FAILED" } };
}

/** A stand-in for Jira Cloud, with the face that the contracts expect. `world.lagSeconds` makes its search lag. */
export async function startJira(options = {}) {
  let lastId = 10_000;
  const world = { projects: [], issues: [], files: new Map(), lagSeconds: 0, nextId: () => String(++lastId) };
  const nameOf = ({ method, url }) => `${method} ${url.pathname.replace("/rest/api/3", "")}`;
  const server = await serve({ ...options, nameOf, answer: (call) => answer(world, call) });
  Object.assign(world, { now: server.now, stamp: server.stamp });
  const trackers = { jira: { url: server.site, emailEnv: "JIRA_EMAIL", tokenEnv: "JIRA_TOKEN" } };
  const envOf = (login) => ({ JIRA_EMAIL: emailOf(login), JIRA_TOKEN: tokenOf(login) });

  function createRepo() {
    const name = world.projects.length === 0 ? "SHOP" : `SHOP${world.projects.length + 1}`;
    world.projects.push(name);
    const stored = (number) => world.issues.find(({ key }) => key === `${name}-${number}`);
    const people = Object.keys(ACCOUNTS).map((login) => [
      login,
      person({ world, site: server.site, name, login, stored }),
    ]);
    return {
      ...Object.fromEntries(people),
      ref: `jira:${name}`,
      name,
      stored,
      status: (number) => stored(number).status,
      labels: async (number) => stored(number).labels,
      /** The comments as a reader sees them. */
      shown: (number) => stored(number).comments.map(({ body }) => shown(body)),
    };
  }

  return {
    ...server,
    kind: "jira",
    world,
    createRepo,
    trackers,
    settings: settingsWith(trackers),
    env: envOf("bot"),
    envOf,
  };
}

/** What one user can do in one project. A text is typed, or given as a document. */
function person({ world, site, name, login, stored }) {
  async function call(method, path, body?) {
    const headers = { authorization: basic(login), "content-type": "application/json" };
    const response = await fetch(`${site}/rest/api/3${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.status === 204 ? {} : response.json();
  }
  const at = (number, path = "") => `/issue/${name}-${number}${path}`;
  const asDoc = (body) => (typeof body === "string" ? typed(body) : body);

  async function move(number, status) {
    const { transitions } = await call("GET", at(number, "/transitions"));
    await call("POST", at(number, "/transitions"), { transition: transitions.find(({ to }) => to.name === status) });
  }

  return {
    login: ACCOUNTS[login].accountId,
    name: ACCOUNTS[login].displayName,
    async openIssue(summary = "A ticket", body = "", more = {}) {
      const fields = {
        project: { key: name },
        issuetype: { id: "10001" },
        summary,
        description: body ? asDoc(body) : null,
      };
      return Number((await call("POST", "/issue", { fields: { ...fields, ...more } })).key.split("-")[1]);
    },
    comment: async (number, body, more = {}) =>
      `${number}/${(await call("POST", at(number, "/comment"), { body: asDoc(body), ...more })).id}`,
    editComment: (id, body) => call("PUT", at(id.replace("/", "/comment/")), { body: asDoc(body) }),
    move,
    close: (number) => move(number, "Done"),
    label: (number, add) => call("PUT", at(number), { update: { labels: [{ add }] } }),
    unlabel: (number, remove) => call("PUT", at(number), { update: { labels: [{ remove }] } }),
    assign: (number, accountId = null) => call("PUT", at(number, "/assignee"), { accountId }),
    /** Gives its link. */
    async upload(number, filename, bytes) {
      const id = world.nextId();
      world.files.set(id, Buffer.from(bytes));
      stored(number).attachments.push({ id, filename, author: ACCOUNTS[login], created: zoned(await world.stamp()) });
      return `${site}/secure/attachment/${id}/${filename}`;
    },
  };
}
