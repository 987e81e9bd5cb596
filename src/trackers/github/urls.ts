import { trimmed } from "../urls.js";

/** Enterprise Server has its API under /api/v3; github.com and ghe.com have it on an `api.` host. */
export function githubSite(apiUrl: string): string {
  const api = trimmed(apiUrl);
  return api.endsWith("/api/v3") ? api.slice(0, -"/api/v3".length) : api.replace("://api.", "://");
}

export const githubGraphql = (apiUrl: string): string => `${trimmed(apiUrl).replace(/\/api\/v3$/, "/api")}/graphql`;
