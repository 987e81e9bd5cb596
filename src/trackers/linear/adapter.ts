import type { TrackerSettings } from "../../config/tracker-schema.js";
import type { Source } from "../../engine/ports/source.js";
import type { Adapter } from "../adapter.js";
import { createAllowance } from "../http/allowance.js";
import { variableCredential } from "../http/credential.js";
import { Http } from "../http/http.js";
import { numberIn } from "../keyed/keys.js";
import { pollChanges, startingAt } from "../keyed/poll.js";
import { movingBy } from "../keyed/statuses.js";
import { accessTo, findPeople } from "./access.js";
import { changesIn } from "./changes.js";
import { commentsOn } from "./comments.js";
import { service } from "./service.js";
import { Team } from "./team.js";
import { moveTicket, readTicket } from "./tickets.js";
import { triggersOf } from "./triggers.js";
import { locateOn, siteOf } from "./urls.js";
import { words } from "./words.js";

type Settings = TrackerSettings["linear"];

const credentialOf = ({ tokenEnv }: Settings, env: NodeJS.ProcessEnv) =>
  variableCredential(env, tokenEnv, words.noKey(tokenEnv));

function sourceOf(team: Team): Source {
  const { http } = team;
  return {
    tracker: {
      ...commentsOn(team),
      ...movingBy(team.settings, (number, status) => moveTicket(team, number, status)),
      triggers: triggersOf(team),
      ticket: (number) => readTicket(team, number),
      ticketAt: (link) => numberIn(team.key, link, (url) => locateOn(http.root, url)),
    },
    codeHost: null,
    feed: {
      async poll(cursor, startedAt = Date.now()) {
        // The first request shows Linear's clock. A list would not say that the team is unknown.
        if (!cursor) await team.details();
        return pollChanges(changesIn(team), cursor ?? startingAt(startedAt + http.skew), Date.now() + http.skew);
      },
      access: () => accessTo(team),
      findPeople: (idOrName) => findPeople(team, idOrName),
      quota: () => http.allowance.quota,
      clockAhead: () => http.skew,
    },
  };
}

export const linear: Adapter<Settings> = {
  title: service.title,

  connect(settings, { env, closing, project }) {
    const credential = credentialOf(settings, env);
    const allowance = createAllowance(4, closing);
    return (key) => sourceOf(new Team(new Http(service, settings.url, credential, allowance), key, () => project(key)));
  },

  checkCredential: (settings, env) => credentialOf(settings, env).token(),

  locate: (settings, url) => locateOn(settings.url, url),

  ticketsUrl: ({ url }, key) => `${siteOf(url)}/team/${key}`,
};
