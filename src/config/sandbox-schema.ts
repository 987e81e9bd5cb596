import { z } from "zod";
import { section, text, url, variable } from "./keys.js";

const registry = z
  .strictObject({
    kind: z.enum(["npm", "pip", "cargo"]),
    url,
    name: text.optional(),
    tokenEnv: variable.optional(),
  })
  .refine(({ kind, name }) => kind !== "npm" || !name || /^@[\w.-]+$/.test(name), {
    path: ["name"],
    error: "must be a scope, such as @acme. Leave it out for a registry of all packages",
  })
  .refine(({ kind, name }) => kind !== "cargo" || /^[\w-]+$/.test(name ?? ""), {
    error: "needs the name by which Cargo.toml knows this registry",
  });

export const sandbox = section({
  kind: z
    .enum(["bubblewrap", "srt", "none"])
    .default("bubblewrap")
    .describe("What confines agents and tests. With `none` they have your home and your rights."),
  network: z
    .enum(["open", "restricted"])
    .default("open")
    .describe(
      "With `bubblewrap`, `restricted` lets only `allowedDomains` be reached, and keeps the model key outside.",
    ),
  allowedDomains: z
    .array(text)
    .default([])
    .describe(
      "The [hosts that the sandbox may reach](sandbox.md#allowed-hosts) on a restricted network, or with `srt`.",
    ),
  registries: z
    .array(registry)
    .default([])
    .describe("[Private package registries](sandbox.md#private-registries), each `{kind, url, name, tokenEnv}`."),
  read: z.array(text).default([]).describe("More files and folders that the sandbox may read."),
  passEnv: z.array(variable).default([]).describe("Variables that the set-up, the tests and agents are given."),
});

const cap = z.int().min(1).nullable().default(null);

export const caps = {
  memoryMb: cap.describe("The most memory that a turn, a set-up or a test run may use, in MB."),
  diskMb: cap.describe("The most disk that its checkout, caches and temporary files may take, in MB."),
  processes: cap.describe("The most processes that it may run at once."),
  cacheMb: z
    .int()
    .min(1)
    .default(10_240)
    .describe("The most disk that [shared set-ups](sandbox.md#shared-set-ups) may take together, in MB."),
};

export const gateway = z
  .strictObject({
    urlEnv: variable.describe("The variable that holds the address of this agent's model."),
    keyEnv: variable.optional().describe("The variable that holds the model's key, if it needs one."),
  })
  .describe("Where this agent's model is. On a restricted network it is called through the relay.");

const pairs = z.union(
  [z.record(z.string(), z.string()), z.array(z.strictObject({ name: text, value: z.string() }))],
  "must map each name to a text",
);

export const mcpServers = z
  .array(
    z
      .strictObject({
        name: text,
        type: z.enum(["stdio", "http", "sse"]).optional(),
        command: text.optional(),
        args: z.array(z.string()).optional(),
        env: pairs.optional(),
        url: z
          .url({ protocol: /^https?$/, error: "must be an address that begins with https:// or http://" })
          .optional(),
        headers: pairs.optional(),
      })
      .refine((server) => !server.command !== !server.url, "needs either a command or a url"),
  )
  .describe("[MCP servers](agents.md#mcp-servers) to hand to this agent.");
