import type { TrackerSettings } from "../../config/tracker-schema.js";
import type { Adapter } from "../adapter.js";
import { locateOn } from "../forge/locate.js";
import { account } from "../forge/replies.js";
import { Repository } from "../forge/repository.js";
import { createSource } from "../forge/source.js";
import { signedWebhooks } from "../forge/webhook.js";
import { createAllowance } from "../http/allowance.js";
import { Http } from "../http/http.js";
import { once } from "../once.js";
import { trimmed } from "../urls.js";
import { installationOn, readKey } from "./app.js";
import { appInUse, personalCredential } from "./credential.js";
import { githubDialect } from "./dialect.js";
import { githubOAuth } from "./people.js";
import { service } from "./service.js";
import { githubTeams } from "./teams.js";
import { githubSite } from "./urls.js";
import { words } from "./words.js";

export const github: Adapter<TrackerSettings["github"]> = {
  title: service.title,

  connect(settings, { env, closing }) {
    const root = trimmed(settings.url);
    const app = appInUse(settings, env);
    const personal = personalCredential(settings, env);
    const allowanceOf = once((_account: string) => createAllowance(16, closing, settings.writeIntervalSeconds * 1000));
    return (name) => {
      // An App has a rate limit for each account that installed it.
      const allowance = allowanceOf((app && name.split("/")[0]) || "");
      const installation = app ? installationOn(name, app, root, allowance) : null;
      const repo = new Repository(new Http(service, root, installation?.credential ?? personal, allowance), name);
      return { ...createSource(repo, githubDialect(repo, installation)), teams: githubTeams(repo.http) };
    };
  },

  checkCredential(settings, env) {
    const app = appInUse(settings, env);
    return app ? readKey(app) : personalCredential(settings, env).token();
  },

  locate(settings, url) {
    const plain = new URL(url);
    plain.hostname = url.hostname.replace(/^(www|ssh)\.(?=github\.com$)/i, "");
    return locateOn(githubSite(settings.url), plain);
  },

  ticketsUrl: ({ url }, name) => `${githubSite(url)}/${name}/issues`,

  oauth: ({ url }) => githubOAuth(trimmed(url)),

  readWebhook: signedWebhooks("github", { signature: ["x-hub-signature-256"], event: ["x-github-event"] }),

  async recognise(site, get) {
    const isServer = (await get("/api/v3/meta"))?.headers.has("x-github-enterprise-version");
    // GITHUB_TOKEN most likely holds a token for github.com, which this server must not be sent.
    return isServer ? { url: `${site}/api/v3`, tokenEnv: "GH_ENTERPRISE_TOKEN" } : null;
  },

  bearableLacks: [words.lacks.checks, words.lacks.statuses, words.lacks.actions],

  async ownLogin(settings, env, gitConfig) {
    const asGh = new Http(service, trimmed(settings.url), personalCredential(settings, env), createAllowance(1));
    return (await asGh.json("GET", "/user", account).catch(() => null)) ?? gitConfig("github.user");
  },
};
