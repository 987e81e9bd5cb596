import type { TrackerSettings } from "../../config/tracker-schema.js";
import { LoopError } from "../../errors.js";
import type { Adapter } from "../adapter.js";
import { locateOn } from "../forge/locate.js";
import { Repository } from "../forge/repository.js";
import { createSource } from "../forge/source.js";
import { signedWebhooks } from "../forge/webhook.js";
import { createAllowance } from "../http/allowance.js";
import { variableCredential } from "../http/credential.js";
import { Http } from "../http/http.js";
import { bearer, type Service } from "../http/service.js";
import { trimmed } from "../urls.js";
import { giteaDialect } from "./dialect.js";
import { giteaOAuth } from "./people.js";
import { giteaTeams } from "./teams.js";
import { words } from "./words.js";

type Settings = TrackerSettings["gitea"];

const service: Service = {
  kind: "gitea",
  title: "Gitea",
  headers: bearer,
  page: { parameter: "limit", size: 50 },
};

function siteAndCredential({ url, tokenEnv }: Settings, env: NodeJS.ProcessEnv) {
  if (!url) throw new LoopError("misuse", words.noUrl);
  return { site: trimmed(url), credential: variableCredential(env, tokenEnv, words.noToken(tokenEnv)) };
}

export const gitea: Adapter<Settings> = {
  title: service.title,
  otherTitles: ["Forgejo"],

  connect(settings, { env, closing }) {
    const { site, credential } = siteAndCredential(settings, env);
    const allowance = createAllowance(4, closing);
    return (name) => {
      const repo = new Repository(new Http(service, `${site}/api/v1`, credential, allowance), name);
      return { ...createSource(repo, giteaDialect(repo, site)), teams: giteaTeams(repo.http) };
    };
  },

  checkCredential: (settings, env) => siteAndCredential(settings, env).credential.token(),

  locate: (settings, url) => locateOn(settings.url, url),

  ticketsUrl: ({ url }, name) => `${url}/${name}/issues`,

  oauth: ({ url }) => giteaOAuth(trimmed(url ?? "")),

  readWebhook: signedWebhooks("gitea", {
    signature: ["x-gitea-signature", "x-forgejo-signature"],
    event: ["x-gitea-event", "x-forgejo-event"],
  }),

  async recognise(site, get) {
    const said = (await (await get("/api/v1/version"))?.text().catch(() => "")) ?? "";
    return /^\{\s*"version"|Only signed in user/.test(said) ? { url: site } : null;
  },
};
