import { createSources } from "../../src/trackers/sources.js";

/**
 * A new repository or project on a started test service, and its ports. A repository's default branch is `dev`.
 * `poll` keeps the cursor, through JSON as the store does.
 */
export async function connect(host, { settings = host.settings, env = host.env } = {}) {
  const repo = await host.createRepo({ defaultBranch: "dev" });
  const source = createSources(settings, env)(repo.ref);
  let cursor = null;
  async function poll(through = source) {
    const activity = await through.feed.poll(cursor);
    cursor = JSON.parse(JSON.stringify(activity.cursor));
    return activity;
  }
  return { host, repo, ...source, forge: source.codeHost?.forge, poll, ...repo };
}
