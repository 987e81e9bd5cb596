import { type ProjectSettings, SOURCE_NAMES, type TrackerSettings } from "../config/tracker-schema.js";
import type { Source } from "../engine/ports/source.js";
import { LoopError } from "../errors.js";
import { kindIn } from "../source-kinds.js";
import type { Located } from "./adapter.js";
import { adapterOf, KINDS, type Kind } from "./adapters.js";
import { once } from "./once.js";
import { words } from "./words.js";

/** Opens a source, named as in the config. Nothing is read or asked until it is used. */
export function createSources(
  settings: TrackerSettings,
  env: NodeJS.ProcessEnv,
  { closing, projects = () => [] }: { closing?: AbortSignal; projects?(): ProjectSettings[] } = {},
): (name: string) => Source {
  const connection = once((kind: Kind) => {
    const project = (name: string) => projects().find(({ tickets }) => tickets === `${kind}:${name}`);
    return { open: adapterOf(kind).connect(settings[kind], { env, closing, project }), project };
  });
  return once((whole: string) => {
    if (!SOURCE_NAMES.pattern.test(whole)) throw new LoopError("misuse", words.notForge(whole, SOURCE_NAMES.forms));
    const { open, project } = connection(kindIn(whole) as Kind);
    const name = whole.slice(kindIn(whole).length + 1);
    const source = open(name);
    if (source.codeHost) return source;
    const ticket = async (number: number) => ({ ...(await source.tracker.ticket(number)), repo: project(name)?.repo });
    return { ...source, tracker: { ...source.tracker, ticket } };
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
export function repoOfUrl(settings: TrackerSettings, text: string): ({ repo: string } & Omit<Located, "name">) | null {
  const address = text.trim();
  const url = URL.parse(address.includes("://") ? address : `ssh://${address.replace(/:\/?/, "/")}`);
  for (const kind of KINDS) {
    const found = url && adapterOf(kind).locate(settings[kind], url);
    if (!found) continue;
    const { name, ...rest } = found;
    return { repo: `${kind}:${name}`, ...rest };
  }
  return null;
}
