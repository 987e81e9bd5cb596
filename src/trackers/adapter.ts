import type { ProjectSettings } from "../config/tracker-schema.js";
import type { Source } from "../engine/ports/source.js";
import type { OAuthSite } from "./oauth.js";
import type { Delivery, Webhook } from "./webhooks.js";

/** What an adapter needs of the process that it runs in. */
export interface Surroundings {
  env: NodeJS.ProcessEnv;
  /** Ends the requests that are under way. */
  closing?: AbortSignal;
  /** The entry under `projects` for one of its own names, as the config has it now. */
  project(name: string): ProjectSettings | undefined;
}

/** A repository's name without its kind, and the number if the address is a ticket's or a pull request's. */
export interface Located {
  name: string;
  number: number | null;
  /** The number is a pull request's, and those are numbered apart from the tickets. */
  isPull?: boolean;
}

/** The keys under `trackers.<kind>` that must be set to reach a site. */
export interface SiteSettings {
  url?: string;
  tokenEnv?: string;
}

/** All that the rest of the product knows of one kind of service. `Settings` is its section under `trackers`. */
export interface Adapter<Settings> {
  title: string;
  /** Other products that speak the same API. */
  otherTitles?: string[];
  /** Gives the function that opens a repository or a project by its name. Those that it opens share one rate limit. */
  connect(settings: Settings, surroundings: Surroundings): (name: string) => Source;
  /** Throws `LoopError`, with the fix, if there is no credential. The service itself is not asked. */
  checkCredential(settings: Settings, env: NodeJS.ProcessEnv): Promise<unknown>;
  /** Reads a clone URL or a page's address. Null if it is not on this service. */
  locate(settings: Settings, url: URL): Located | null;
  /** The page that lists a repository's tickets. */
  ticketsUrl(settings: Settings, name: string): string;
  /** A service that is only polled has none. */
  readWebhook?(secret: string, delivery: Delivery): Webhook;
  /** Whether the site that a clone came from is one of this kind. No credential is sent. */
  recognise?(site: string, get: (path: string) => Promise<Response | null>): Promise<SiteSettings | null>;
  /** Where its people sign in to the dashboard. */
  oauth?(settings: Settings): OAuthSite;
  /** The lacks that leave the work possible, though something goes unseen. */
  bearableLacks?: string[];
  /** The operator's own login, where their tools know it apart from the token. */
  ownLogin?(
    settings: Settings,
    env: NodeJS.ProcessEnv,
    gitConfig: (key: string) => Promise<string | null>,
  ): Promise<string | null>;
}
