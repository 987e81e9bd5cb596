import { z } from "zod";
import { KEYED_KINDS, SOURCE_KINDS } from "../source-kinds.js";
import { section, text, url, variable } from "./keys.js";
import { PHASES } from "./phases.js";

const webhookSecretEnv = variable
  .default("THE_LOOP_WEBHOOK_SECRET")
  .describe("The variable that holds the webhooks' secret.");

export const trackers = section({
  github: section({
    url: url
      .default("https://api.github.com")
      .describe("The API's address: `https://HOST/api/v3` on Enterprise Server."),
    tokenEnv: variable
      .default("GITHUB_TOKEN")
      .describe("The variable that holds the token. With no token and no App, the `gh` login is used."),
    webhookSecretEnv,
    writeIntervalSeconds: z
      .number()
      .min(0)
      .max(60)
      .default(1)
      .describe("Writes go one at a time and this far apart, as GitHub asks. With 0 they do not wait for each other."),
    app: z
      .strictObject({
        id: z.union([z.int().positive(), text], "must be the App's id").describe("The App's id."),
        privateKeyFile: text.describe("The file that holds the App's private key."),
      })
      .optional()
      .describe("A GitHub App to act as, in place of a token."),
  }),
  gitea: section({
    url: url.nullable().default(null).describe("The root of the Gitea or Forgejo site."),
    tokenEnv: variable.default("GITEA_TOKEN").describe("The variable that holds the token."),
    webhookSecretEnv,
  }),
  gitlab: section({
    url: url.default("https://gitlab.com").describe("The root of the GitLab site."),
    tokenEnv: variable.default("GITLAB_TOKEN").describe("The variable that holds the token."),
    webhookSecretEnv,
  }),
  jira: section({
    url: url.nullable().default(null).describe("The root of the Jira Cloud site."),
    apiUrl: url
      .nullable()
      .default(null)
      .describe("For a token with scopes: `https://api.atlassian.com/ex/jira/CLOUD_ID`."),
    emailEnv: variable.default("JIRA_EMAIL").describe("The variable that holds the account's e-mail address."),
    tokenEnv: variable.default("JIRA_TOKEN").describe("The variable that holds its API token."),
  }),
  linear: section({
    url: url.default("https://api.linear.app").describe("The API's address."),
    tokenEnv: variable.default("LINEAR_API_KEY").describe("The variable that holds the API key."),
  }),
});

export type TrackerSettings = z.output<typeof trackers>;

/** Every kind that has settings here. */
const KINDS = Object.keys(trackers.parse({})) as (keyof TrackerSettings)[];

function namesOf(kinds: typeof KINDS) {
  const patterns = kinds.map((kind) => `${kind}:${SOURCE_KINDS[kind].name.pattern}`);
  const forms = kinds.map((kind) => `${kind}:${SOURCE_KINDS[kind].name.shown}`).join(" or ");
  return { pattern: new RegExp(`^(?:${patterns.join("|")})$`), forms };
}

const written = ({ pattern, forms }: ReturnType<typeof namesOf>) =>
  z.string().regex(pattern, `must be written ${forms}`);

export const SOURCE_NAMES = namesOf(KINDS);

export const repo = written(namesOf(KINDS.filter((kind) => !KEYED_KINDS.includes(kind))));

export const project = z.strictObject({
  tickets: written(namesOf(KINDS.filter((kind) => KEYED_KINDS.includes(kind)))).describe(
    "A project on a tracker that holds no code.",
  ),
  repo: repo.describe("The one of `repos` that its work goes to."),
  statuses: z
    .partialRecord(z.enum(PHASES), text)
    .default({})
    .describe("By phase, the [status](jira-and-linear.md#statuses) that a ticket is moved to on entering it."),
  doneStatus: text
    .nullable()
    .default("Done")
    .describe("The status that a ticket is moved to when its pull request is merged. With `null` it stays."),
  issueType: text.default("Task").describe("On Jira, the type of the tickets that a schedule files."),
  visibleTo: z
    .enum(["operators", "repo-readers"])
    .default("operators")
    .describe(
      "Who, of those who can read `repo`, [sees its items](jira-and-linear.md#on-the-dashboard) once signed in.",
    ),
});
export type ProjectSettings = z.output<typeof project>;

/** One form of Jira's account ids begins with a number and a colon. */
export const user = text.regex(
  new RegExp(String.raw`^@?((${KINDS.join("|")}):|jira:\d+:)?@?[^\s:,@]+$`),
  "must be one login, such as alice or github:alice",
);

/** The files from which each forge reads what its CI runs. */
export const PROTECTED_CI = [
  ".github/workflows/**",
  ".github/actions/**",
  ".gitea/workflows/**",
  ".gitea/actions/**",
  ".forgejo/workflows/**",
  ".forgejo/actions/**",
  "**/*.gitlab-ci.yml",
  ".gitlab/ci/**",
];

/** Where the forges' own tools look for a token. */
const USUAL_TOKENS = [
  "GITHUB_TOKEN",
  "GH_TOKEN",
  "GH_ENTERPRISE_TOKEN",
  "GITHUB_ENTERPRISE_TOKEN",
  "GITEA_TOKEN",
  "GITLAB_TOKEN",
  "GITLAB_ACCESS_TOKEN",
];

/** The variable that holds a service's webhook secret. Null for one that is only polled. */
export const webhookSecretIn = (settings: TrackerSettings[keyof TrackerSettings]): string | null =>
  "webhookSecretEnv" in settings ? settings.webhookSecretEnv : null;

/** The variables that hold a credential for any tracker. */
export const trackerSecrets = (settings: TrackerSettings): string[] => [
  ...Object.values(settings).flatMap((each) => [each.tokenEnv, webhookSecretIn(each) ?? []].flat()),
  ...USUAL_TOKENS,
];

export function makePathsAbsolute({ github: { app } }: TrackerSettings, absolute: (path: string) => string): void {
  if (app) app.privateKeyFile = absolute(app.privateKeyFile);
}

/** What is wrong with naming this repository under these settings. */
export function addressProblem(name: string, settings: TrackerSettings): string | null {
  if (name.startsWith("gitea:") && !settings.gitea.url)
    return "is on Gitea, so set trackers.gitea.url to the site's root, such as https://git.example.com";
  if (name.startsWith("jira:") && !settings.jira.url)
    return "is on Jira, so set trackers.jira.url to the site's root, such as https://acme.atlassian.net";
  return null;
}
