import { z } from "zod";
import { presetNames } from "../agents/presets.js";
import { isInner } from "../process/catalog.js";
import { OTHER_CI_FILES } from "../process/ci-files.js";
import { section, text, url, variable } from "./keys.js";
import { shippedLoops } from "./loops/shipped.js";
import { triggerKeys } from "./loops/triggers-schema.js";
import { caps, gateway, mcpServers, sandbox } from "./sandbox-schema.js";
import { PROTECTED_CI, project, repo, trackers, user } from "./tracker-schema.js";
import { defaultKeywords } from "./vocabulary.js";

// A timer set further ahead than 24 days fires at once.
const minutes = z.number().positive().max(10_080);
const dollars = z.number().nonnegative().nullable().default(null);
const host = text.default("127.0.0.1").describe("The address to listen on.");
const port = z.int().min(0).max(65_535).describe("The port to listen on; 0 picks a free one.");

const defaults = defaultKeywords(shippedLoops());

const keyword = (name: string, does: string) =>
  z
    .string()
    .trim()
    .default(defaults[name] ?? "")
    .describe(does);

const armingKeywords = shippedLoops()
  .filter((loop) => !isInner(loop))
  .map(({ command, name }) => [command, keyword(command, `Arms an item in \`${name}\`.`)] as const);

const keywords = section({
  ...Object.fromEntries(armingKeywords),
  execute: keyword("execute", "Signs the phase selection. It cannot be switched off."),
  pause: keyword("pause", "Holds an item once its turn ends."),
  resume: keyword("resume", "Continues a paused, stopped or escalated item."),
  stop: keyword("stop", "Ends the turn at once and disarms the item."),
  cleanup: keyword("cleanup", "Stops an item and releases its checkout."),
});

const definedAgent = z.strictObject({
  preset: z.enum(presetNames).optional().describe("The preset that this agent is based on."),
  model: text.optional().describe("The model to ask for."),
  command: z
    .array(z.string())
    .min(1, "must name a program")
    .optional()
    .describe("A program that speaks the Agent Client Protocol, and its arguments."),
  passEnv: z.array(variable).optional().describe("Variables that this agent is given, such as its model key."),
  gateway: gateway.optional(),
  mcpServers: mcpServers.optional(),
});

const agents = section({
  default: text.default("claude").describe(`A preset (${presetNames.join(", ")}) or a name under \`define\`.`),
  critic: text.nullable().default(null).describe("The agent for critic and security reviews, if it is another."),
  stages: z.record(z.string(), text.describe("The agent for the nodes of this stage.")).default({}),
  define: z.record(z.string(), definedAgent).default({}),
  maxConcurrent: z.int().min(1).default(4).describe("How many agents work at once."),
});

const oauthApp = z.strictObject({
  clientId: text.describe("The client id of your OAuth application on this forge."),
  clientSecretEnv: variable.default("THE_LOOP_CLIENT_SECRET").describe("The variable that holds its client secret."),
});

const service = section({
  host: host.describe("The address of the API and the dashboard."),
  port: port.default(4114),
  publicUrl: url
    .refine((address) => URL.parse(address)?.origin === address, "must be a site alone, in lower case and with no path")
    .nullable()
    .default(null)
    .describe("Where a team reaches the dashboard, such as `https://loop.example.com`."),
  signIn: z.record(z.string(), oauthApp).default({}),
  operators: z.array(user).default([]).describe("Who, having signed in, may skip, force and see Health."),
  sessionHours: z.number().positive().max(8760).default(12).describe("How long a sign-in lasts."),
});

export const operatorSchema = z
  .strictObject({
    repos: z
      .array(repo)
      .default([])
      .describe("The repositories to watch: `github:owner/name`, `gitea:owner/name` or `gitlab:group/name`."),
    projects: z.array(project).default([]).describe("The projects to watch whose tickets are not with their code."),
    trackers,
    polling: section({
      intervalSeconds: z
        .number()
        .positive()
        .max(86_400)
        .default(10)
        .describe("How often each repository is read. Polling also catches missed webhooks."),
    }),
    webhooks: section({
      enabled: z
        .boolean()
        .default(false)
        .describe("Listen for each forge's webhooks, at a path such as `/webhooks/github`."),
      host,
      port: port.default(8787),
    }),
    service,
    routing: section({
      authorizedUsers: z
        .array(user)
        .default([])
        .describe(
          "The logins and teams (`@org/team`) whose comments count. With two forges, write each as `github:alice`.",
        ),
      samePerson: z
        .array(z.array(user))
        .default([])
        .describe("Each list is one person's logins, which count as one approval."),
      control: section({ keywords }),
      graph: section({
        enabled: z
          .boolean()
          .default(true)
          .describe("With `false` there are no loops: comments are relayed to the agent."),
      }),
    }),
    loops: section({
      dir: text
        .nullable()
        .default(null)
        .describe("The folder of your own loop files. Unset, it is `loops/` in the home."),
      on: z.record(z.string(), z.strictObject(triggerKeys)).default({}),
      opened: section({
        perHour: z.int().min(1).default(10).describe("The most tickets in an hour that each `opened` trigger arms."),
        usdPerDay: z
          .number()
          .nonnegative()
          .default(5)
          .describe("Each `opened` trigger rests once its items have cost this many US dollars in a day."),
      }),
    }),
    agents,
    sandbox,
    protectedPaths: z
      .array(text)
      .default([...PROTECTED_CI, ...OTHER_CI_FILES, ".the-loop/**"])
      .describe("Globs of the files that an agent's change never reaches. A list here replaces the default."),
    limits: section({
      idleMinutes: minutes.default(10).describe("A turn that is silent for this long is ended."),
      turnMinutes: minutes.default(120).describe("The longest that a turn may take."),
      testMinutes: minutes.default(30).describe("The longest that a test run may take."),
      turnsPerItem: z.int().min(1).default(100).describe("An item pauses after this many turns."),
      usdPerItem: dollars.describe("An item pauses once it has cost this many US dollars."),
      usdPerDay: dollars.describe("Items pause once the day's turns have cost this many US dollars."),
      fileMb: z
        .number()
        .positive()
        .default(100)
        .describe("A new or changed file over this many MB is left out of the commit."),
      ...caps,
    }),
    notifications: section({
      slackWebhookUrlEnv: variable.nullable().default(null).describe("The variable that holds a Slack webhook's URL."),
      webhookUrlEnv: variable.nullable().default(null).describe("The variable that holds a plain JSON webhook's URL."),
    }),
    database: section({
      urlEnv: variable
        .nullable()
        .default(null)
        .describe("The variable that holds a PostgreSQL URL. Unset, SQLite is used."),
    }),
  })
  .meta({ title: "the-loop: the operator's config" });

export type OperatorConfig = z.output<typeof operatorSchema>;
