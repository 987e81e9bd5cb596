import type { Source } from "../engine/ports/source.js";
import type { Tracker } from "../engine/ports/tracker.js";
import { createSources } from "./sources.js";

export { credentialProblem, repoOfUrl } from "./sources.js";

export function whole({ tracker, codeHost, feed }: Source): Tracker {
  if (!codeHost) throw new Error("This source holds no code");
  const { triggers } = tracker;
  return {
    ...tracker,
    ...codeHost,
    forge: codeHost.forge && feed && triggers && { ...codeHost.forge, ...feed, triggers },
  };
}

export function createForges(...settings: Parameters<typeof createSources>): (repo: string) => Tracker {
  const open = createSources(...settings);
  return (repo) => whole(open(repo));
}
