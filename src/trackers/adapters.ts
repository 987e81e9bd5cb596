import type { TrackerSettings } from "../config/tracker-schema.js";
import { kindIn } from "../source-kinds.js";
import type { Adapter } from "./adapter.js";
import { gitea } from "./gitea/adapter.js";
import { github } from "./github/adapter.js";
import { gitlab } from "./gitlab/adapter.js";
import { jira } from "./jira/adapter.js";
import { linear } from "./linear/adapter.js";

export type Kind = keyof TrackerSettings;

/** Every service that the-loop can work on, under the name that refs and the config give it. */
const adapters: { [K in Kind]: Adapter<TrackerSettings[K]> } = { github, gitea, gitlab, jira, linear };

export const KINDS = Object.keys(adapters) as Kind[];

/** What a site that did not answer is taken for, once the operator has given its address. */
export const ASKED_FOR: Kind = "gitea";

/** Pass it `settings[kind]`. */
export const adapterOf = <K extends Kind>(kind: K): Adapter<TrackerSettings[K]> => adapters[kind];

/** The kinds that these repositories are on. */
export const kindsOf = (repos: string[]): Kind[] => KINDS.filter((kind) => repos.some((repo) => kindIn(repo) === kind));
