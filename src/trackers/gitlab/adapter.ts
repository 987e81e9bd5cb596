import type { TrackerSettings } from "../../config/tracker-schema.js";
import type { Source } from "../../engine/ports/source.js";
import type { Adapter } from "../adapter.js";
import { createAllowance } from "../http/allowance.js";
import { variableCredential } from "../http/credential.js";
import { Http } from "../http/http.js";
import { bearer, type Service } from "../http/service.js";
import { trimmed } from "../urls.js";
import { accessTo } from "./access.js";
import { mergeRequestsOf } from "./merge-requests.js";
import { notesOn, readTicket } from "./notes.js";
import { gitlabOAuth } from "./people.js";
import { poll } from "./poll.js";
import { Project } from "./project.js";
import { gitlabTeams } from "./teams.js";
import { triggersOf } from "./triggers.js";
import { locateOn } from "./urls.js";
import { readWebhook } from "./webhook.js";
import { words } from "./words.js";

type Settings = TrackerSettings["gitlab"];

const service: Service = { kind: "gitlab", title: "GitLab", headers: bearer };

const credentialOf = ({ tokenEnv }: Settings, env: NodeJS.ProcessEnv) =>
  variableCredential(env, tokenEnv, words.noToken(tokenEnv));

function sourceOf(project: Project, { tokenEnv }: Settings): Source {
  const { http } = project;
  return {
    tracker: {
      ...notesOn(project, "issues"),
      triggers: triggersOf(project),
      ticket: (number) => readTicket(project, "issues", number),

      ticketAt(link) {
        const [, name = project.name, number] = /^([\w./-]+)?#(\d+)$/.exec(link) ?? [];
        const url = URL.parse(link);
        const found = number ? { name, number: Number(number), isPull: false } : url && locateOn(project.site, url);
        return found?.name.toLowerCase() === project.name.toLowerCase() && !found.isPull ? found.number : null;
      },
    },

    codeHost: {
      defaultBranch: async () => (await project.details()).default_branch,
      async remote() {
        const { http_url_to_repo: url } = await project.details();
        return { url, authorization: `Basic ${btoa(`oauth2:${await http.credential.token()}`)}` };
      },
      forge: mergeRequestsOf(project),
    },

    teams: gitlabTeams(http),

    feed: {
      poll: (cursor, startedAt) => poll(project, cursor, startedAt),
      access: () => accessTo(project, tokenEnv),
      quota: () => http.allowance.quota,
      clockAhead: () => http.skew,
    },
  };
}

export const gitlab: Adapter<Settings> = {
  title: service.title,

  connect(settings, { env, closing }) {
    const site = trimmed(settings.url);
    const credential = credentialOf(settings, env);
    const allowance = createAllowance(8, closing);
    return (name) =>
      sourceOf(new Project(new Http(service, `${site}/api/v4`, credential, allowance), site, name), settings);
  },

  checkCredential: (settings, env) => credentialOf(settings, env).token(),

  locate: (settings, url) => locateOn(settings.url, url),

  ticketsUrl: ({ url }, name) => `${trimmed(url)}/${name}/-/issues`,

  readWebhook,

  oauth: ({ url }) => gitlabOAuth(trimmed(url)),

  async recognise(site, get) {
    // Its web pages have this header too, so only the API's own refusal shows where its root is.
    const reply = await get("/api/v4/version");
    return reply?.status === 401 && reply.headers.has("x-gitlab-meta") ? { url: site } : null;
  },
};
