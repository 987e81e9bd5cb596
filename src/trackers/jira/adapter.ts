import type { TrackerSettings } from "../../config/tracker-schema.js";
import type { Source } from "../../engine/ports/source.js";
import type { Adapter, Located } from "../adapter.js";
import { createAllowance } from "../http/allowance.js";
import { Http } from "../http/http.js";
import { numberIn, readKey } from "../keyed/keys.js";
import { pollChanges, startingAt } from "../keyed/poll.js";
import { movingBy } from "../keyed/statuses.js";
import { pathOn } from "../urls.js";
import { accessTo, findPeople } from "./access.js";
import { commentsOn } from "./comments.js";
import { Project } from "./project.js";
import { credentialOf, service } from "./service.js";
import { changesIn, moveTicket, readTicket } from "./tickets.js";
import { triggersOf } from "./triggers.js";

/** A ticket's own page, or a board with the ticket open. */
function locateOn(site: string | null, url: URL): Located | null {
  const path = pathOn(site, url);
  return path ? readKey(/^\/browse\/([^/]+)\/?$/.exec(path)?.[1] ?? url.searchParams.get("selectedIssue")) : null;
}

function sourceOf(project: Project): Source {
  const { http } = project;
  return {
    tracker: {
      ...commentsOn(project),
      ...movingBy(project.settings, (number, status) => moveTicket(project, number, status)),
      triggers: triggersOf(project),
      ticket: (number) => readTicket(project, number),
      ticketAt: (link) => numberIn(project.key, link, (url) => locateOn(project.site, url)),
    },
    codeHost: null,
    feed: {
      async poll(cursor, startedAt = Date.now()) {
        // The first request shows Jira's clock. A search would not say that the project is unknown.
        if (!cursor) await http.send("GET", `/project/${project.key}`);
        return pollChanges(changesIn(project), cursor ?? startingAt(startedAt + http.skew), Date.now() + http.skew);
      },
      access: () => accessTo(project),
      findPeople: (idOrName) => findPeople(project, idOrName),
      quota: () => null,
      clockAhead: () => http.skew,
    },
  };
}

export const jira: Adapter<TrackerSettings["jira"]> = {
  title: service.title,

  connect(settings, { env, closing, project }) {
    const site = settings.url ?? "";
    const root = `${settings.apiUrl ?? site}/rest/api/3`;
    const credential = credentialOf(settings, env);
    const allowance = createAllowance(4, closing);
    return (key) =>
      sourceOf(new Project(new Http(service, root, credential, allowance), site, key, () => project(key)));
  },

  checkCredential: (settings, env) => credentialOf(settings, env).token(),

  locate: (settings, url) => locateOn(settings.url, url),

  ticketsUrl: ({ url }, key) => `${url}/browse/${key}`,
};
