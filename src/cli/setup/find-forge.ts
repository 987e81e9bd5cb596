import { type OperatorConfig, secretEnvNames } from "../../config/operator.js";
import { kindIn } from "../../source-kinds.js";
import type { SiteSettings } from "../../trackers/adapter.js";
import { ASKED_FOR, adapterOf, KINDS, type Kind } from "../../trackers/adapters.js";
import { createSources, repoOfUrl } from "../../trackers/sources.js";
import { gitSays } from "../git.js";
import type { Ask } from "./ask.js";
import { words } from "./words.js";

export interface FoundForge {
  kind: Kind;
  repo: string;
  settings: SiteSettings;
}

/** The forge that `origin` is on, or why tickets will be local. */
export async function findForge(
  root: string,
  config: OperatorConfig,
  ask: Ask,
): Promise<FoundForge | { local: string }> {
  const origin = await gitSays(root, "remote", "get-url", "origin");
  if (!origin) return { local: words.noRemote };
  const known = repoOfUrl(config.trackers, origin);
  if (known) return { kind: kindIn(known.repo) as Kind, repo: known.repo, settings: {} };

  const sites = sitesOf(origin);
  const [site] = sites;
  if (!site) return { local: words.originIsFolder };
  const unknown = { local: words.unknownForge(site.host) };
  const found = (await recognise(sites)) ?? (await askForSite(site.host, ask));
  if (!found) return unknown;
  const { kind, settings } = found;
  if (config.repos.some((repo) => kindIn(repo) === kind)) return { local: words.secondSite(kind, site.host) };
  const located = repoOfUrl({ ...config.trackers, [kind]: { ...config.trackers[kind], ...settings } }, origin);
  if (located) return { kind, repo: located.repo, settings };
  // The SSH host need not be the web site's, and then the name is taken from the path alone.
  const name = /[\w.-]+\/[\w.-]+?(?=(\.git)?\/?$)/.exec(origin)?.[0];
  return name ? { kind, repo: `${kind}:${name}`, settings } : unknown;
}

/**
 * The web addresses that a clone URL suggests, with no login in them, longest first. What comes before the last two parts
 * of its path may be the site's sub-path, or groups that the repository is in.
 */
function sitesOf(origin: string): URL[] {
  const url = URL.parse(origin.includes("://") ? origin : origin.replace(/^([^/:]+):\/?/, "ssh://$1/"));
  if (!url?.hostname) return [];
  if (!url.protocol.startsWith("http")) return [URL.parse(`https://${url.hostname}`) ?? []].flat();
  const parts = [url.origin, ...url.pathname.split("/").filter(Boolean).slice(0, -2)];
  return parts.map((_, dropped) => new URL(parts.slice(0, parts.length - dropped).join("/")));
}

type Site = Omit<FoundForge, "repo">;

/** No credential is sent. A forge gives itself away even when it wants a login first. */
async function recognise(sites: URL[]): Promise<Site | null> {
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(5000)]);
  async function ask(site: string, kind: Kind) {
    const settings = await adapterOf(kind).recognise?.(site, (path) =>
      fetch(site + path, { signal }).catch(() => null),
    );
    return settings ? { kind, settings } : null;
  }
  const answers = await Promise.all(
    sites.flatMap(({ href }) => KINDS.map((kind) => ask(href.replace(/\/$/, ""), kind))),
  );
  done.abort();
  return answers.find(Boolean) ?? null;
}

async function askForSite(host: string, ask: Ask): Promise<Site | null> {
  const must = { match: /^https?:\/\/[^\s@]+$/, otherwise: words.ask.notAddress };
  const url = await ask({ message: words.ask.site(host), must });
  return url ? { kind: ASKED_FOR, settings: { url } } : null;
}

/** The operator's own login, or those that they type. The token may be a bot's, so its login is only a guess. */
export async function findLogins(root: string, config: OperatorConfig, forge: FoundForge, ask: Ask): Promise<string[]> {
  const { kind, repo, settings } = forge;
  const trackers = { ...config.trackers, [kind]: { ...config.trackers[kind], ...settings, app: undefined } };
  const noTokens = { ...process.env, ...Object.fromEntries(secretEnvNames(config).map((name) => [name, undefined])) };
  const own = await adapterOf(kind).ownLogin?.(trackers[kind], noTokens, (key) => gitSays(root, "config", key));
  if (own) return [own];

  const access = await createSources(
    trackers,
    process.env,
  )(repo)
    .feed?.access()
    .catch(() => null);
  const must = { match: /^@?[\w.-]+(?:\s*,\s*@?[\w.-]+)*$/, otherwise: words.ask.notLogin };
  const guess = access?.login;
  const answer = await ask({ message: words.ask.login(repo, guess), guess, must });
  return [...new Set(answer?.match(/[\w.-]+/g))];
}
