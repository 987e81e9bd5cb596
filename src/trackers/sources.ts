import { isSource, SOURCE_FORMS, type TrackerSettings } from "../config/tracker-schema.js";
import type { Source } from "../engine/ports/source.js";
import { LoopError } from "../errors.js";
import { adapterOf, KINDS, type Kind, kindOf } from "./adapters.js";
import { once } from "./once.js";
import { words } from "./words.js";

/** Opens a source, named as in the config. Nothing is read or asked until it is used. */
export function createSources(
  settings: TrackerSettings,
  env: NodeJS.ProcessEnv,
  closing?: AbortSignal,
): (repo: string) => Source {
  const connection = once((kind: Kind) => adapterOf(kind).connect(settings[kind], { env, closing }));
  return once((repo: string) => {
    if (!isSource(repo)) throw new LoopError("misuse", words.notForge(repo, SOURCE_FORMS));
    const kind = kindOf(repo);
    return connection(kind)(repo.slice(kind.length + 1));
  });
}

/** Why there is no credential for this service, with the fix. The service itself is not asked. */
export async function credentialProblem(
  settings: TrackerSettings,
  env: NodeJS.ProcessEnv,
  kind: Kind,
): Promise<string | null> {
  try {
    await adapterOf(kind).checkCredential(settings[kind], env);
    return null;
  } catch (error) {
    if (error instanceof LoopError) return error.message;
    throw error;
  }
}

/** The repository that a clone URL or a web page belongs to, and the number if the page is a ticket's or pull request's. */
export function repoOfUrl(settings: TrackerSettings, text: string): { repo: string; number: number | null } | null {
  const address = text.trim();
  const url = URL.parse(address.includes("://") ? address : `ssh://${address.replace(/:\/?/, "/")}`);
  for (const kind of KINDS) {
    const found = url && adapterOf(kind).locate(settings[kind], url);
    if (found) return { repo: `${kind}:${found.name}`, number: found.number };
  }
  return null;
}
