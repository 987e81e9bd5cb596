import type { Located } from "../adapter.js";
import { readKey } from "../keyed/keys.js";
import { pathOn } from "../urls.js";

/** The pages are on linear.app and the files on uploads.linear.app, beside api.linear.app. */
export const siteOf = (api: string): string => api.replace("://api.", "://");
export const uploadSiteOf = (api: string): string => api.replace("://api.", "://uploads.");

export const locateOn = (api: string, url: URL): Located | null =>
  readKey(/^\/[^/]+\/issue\/([^/]+)/.exec(pathOn(siteOf(api), url) ?? "")?.[1]);
