/** Every command and flag. It imports no command until one is run, which keeps `--help` quick. */

export interface Flag {
  flags: string;
  help: string;
  choices?: string[];
  default?: string;
  required?: boolean;
}

/** A command file's default export: its flags, then its arguments. It gives the exit code, or nothing for 0. */
export type Action = (options: never, ...args: never[]) => Promise<unknown>;

export interface CommandEntry {
  /** Its words and arguments, such as `graph skip <item>`. */
  usage: string;
  help: string;
  flags: Flag[];
  load(): Promise<{ default: Action }>;
}

export const CONFIG: Flag = {
  flags: "--config <file>",
  help: "your config (default: ~/.the-loop/cli-config.yaml)",
};

const format: Flag = { flags: "--format <format>", help: "how to print", choices: ["text", "json"], default: "text" };
const repo: Flag = { flags: "--repo <dir>", help: "the git repository (default: here)" };
const pr: Flag = { flags: "--pr <number>", help: "the inner loop of this pull request" };
const agent: Flag = { flags: "--agent <name>", help: "a preset, or an agent defined in your config" };
const follow: Flag = { flags: "--follow", help: "keep printing as more comes" };
const reason: Flag = { flags: "--reason <why>", help: "why, for the record", required: true };
const actor: Flag = { flags: "--actor <who>", help: "who decided it (default: you)" };
const wait: Flag = { flags: "--wait", help: "return when the item next needs a person, or ends" };
const key: Flag = { flags: "--idempotency-key <key>", help: "the same command with the same key is done once" };
const at: Flag = { flags: "--at <node>", help: "refuse unless the item still stands at this node" };
const loop = (names: string, name?: string): Flag => ({ flags: "--loop <name>", help: names, default: name });

export const ITEM_HELP = "An <item> is a ticket's URL, a ref such as github:acme/shop#12 or, in its repository, 12.";

export const GROUPS: Record<string, string> = { graph: "see a loop; skip, force or drive an item by hand" };

export const COMMANDS: Record<string, CommandEntry[]> = {
  "Get started:": [
    {
      usage: "demo",
      help: "walk a ticket through a scratch repository",
      flags: [
        loop("work-item, plan or adhoc", "work-item"),
        agent,
        { flags: "--yes", help: "let a script answer the gates" },
        format,
      ],
      load: () => import("./commands/demo.js"),
    },
    {
      usage: "init",
      help: "write the config for you and for this repository",
      flags: [{ flags: "--yes", help: "ask nothing, and take what was found" }, repo, format],
      load: () => import("./commands/init.js"),
    },
    {
      usage: "doctor",
      help: "check the set-up, and give the fix for each fault",
      flags: [repo, format],
      load: () => import("./commands/doctor.js"),
    },
    {
      usage: "run <task>",
      help: "give the agent a task here, with no forge",
      flags: [loop("any loop that `the-loop loops` lists", "adhoc"), agent, repo, format],
      load: () => import("./commands/run.js"),
    },
  ],
  "The daemon:": [
    {
      usage: "start",
      help: "start the daemon, which watches your repositories",
      flags: [{ flags: "--detach", help: "run in the background, and return once it serves" }, format],
      load: () => import("./commands/start.js"),
    },
    { usage: "stop", help: "stop the daemon", flags: [format], load: () => import("./commands/stop.js") },
    {
      usage: "status",
      help: "say whether the daemon is up, and how it is doing",
      flags: [format],
      load: () => import("./commands/status.js"),
    },
    {
      usage: "move-store",
      help: "move this home's store into an empty PostgreSQL",
      flags: [format],
      load: () => import("./commands/move-store.js"),
    },
    {
      usage: "mcp",
      help: "serve MCP on standard input and output",
      flags: [repo],
      load: () => import("./commands/mcp.js"),
    },
  ],
  "Work items:": [
    {
      usage: "new <title>",
      help: "file a local ticket, and start no work on it",
      flags: [
        { flags: "--body <text>", help: "the ticket's text" },
        { flags: "--body-file <file>", help: "read the text from a file, or - for standard input" },
        key,
        repo,
        format,
      ],
      load: () => import("./commands/new.js"),
    },
    {
      usage: "comment <item> <text>",
      help: "answer a gate or give a command; - reads standard input",
      flags: [
        wait,
        { flags: "--remark", help: "pass it to the agent, and read no command or yes in it" },
        key,
        repo,
        format,
      ],
      load: () => import("./commands/comment.js"),
    },
    {
      usage: "answer <item> <verdict>",
      help: "answer the request that `show` names, with a verdict",
      flags: [
        { flags: "--request <id>", help: "the request that you looked at", required: true },
        { flags: "--remarks <text>", help: "for the agent; - reads standard input" },
        wait,
        key,
        repo,
        format,
      ],
      load: () => import("./commands/answer.js"),
    },
    {
      usage: "list",
      help: "list the items, those that need you first",
      flags: [{ flags: "--repo <dir>", help: "only this repository's items" }, format],
      load: () => import("./commands/list.js"),
    },
    {
      usage: "show <item>",
      help: "show an item and its thread",
      flags: [repo, format],
      load: () => import("./commands/show.js"),
    },
    {
      usage: "logs <item>",
      help: "print what the agent was told, said and did",
      flags: [follow, repo, format],
      load: () => import("./commands/logs.js"),
    },
    {
      usage: "events [item]",
      help: "print the journal",
      flags: [follow, repo, format],
      load: () => import("./commands/events.js"),
    },
    {
      usage: "stats [repository]",
      help: "give merges, time and cost, by loop and repository",
      flags: [{ flags: "--days <number>", help: "of the items started in this many days", default: "30" }, format],
      load: () => import("./commands/stats.js"),
    },
    {
      usage: "attach <item>",
      help: "pause an item, and open a shell in its checkout",
      flags: [repo],
      load: () => import("./commands/attach.js"),
    },
  ],
  "Your own loops:": [
    {
      usage: "loops",
      help: "list the loops, with their triggers and files",
      flags: [format],
      load: () => import("./commands/loops/list.js"),
    },
    {
      usage: "loops new <name>",
      help: "write a loop to start from",
      flags: [{ flags: "--from <loop>", help: "start from a copy of this loop" }, format],
      load: () => import("./commands/loops/new.js"),
    },
    {
      usage: "loops validate [file]",
      help: "give every mistake in your loops, or in one file",
      flags: [format],
      load: () => import("./commands/loops/validate.js"),
    },
    {
      usage: "loops try <name>",
      help: "walk a loop with no agent, and print all it says",
      flags: [{ flags: "--fail <step>", help: "let this step fail once" }, format],
      load: () => import("./commands/loops/try.js"),
    },
  ],
  "The process:": [
    {
      usage: "explain",
      help: "say how the comment on standard input is read",
      flags: [
        { flags: "--at <gate>", help: "read it at a gate: approval, review, phase-selection or goal-definition" },
        repo,
        format,
      ],
      load: () => import("./commands/explain.js"),
    },
    {
      usage: "check [item]",
      help: "judge an item's walk from the repository's files",
      flags: [
        { flags: "--all", help: "every item that has a spec folder" },
        { flags: "--recompute", help: "judge every node's files afresh" },
        { flags: "--fail-on <what>", help: "block lets waiting pass", choices: ["unmet", "block"], default: "unmet" },
        { flags: "--loops <dir>", help: "the folder of your own loops, for an item that walks one" },
        pr,
        repo,
        format,
      ],
      load: () => import("./commands/check.js"),
    },
    {
      usage: "graph show",
      help: "show a loop, with its skippable nodes marked",
      flags: [
        loop("any loop that `the-loop loops` lists (default: work-item)"),
        repo,
        pr,
        { ...format, choices: ["text", "json", "mermaid"] },
      ],
      load: () => import("./commands/graph/show.js"),
    },
    {
      usage: "graph status <item>",
      help: "say where an item stands",
      flags: [pr, repo, format],
      load: () => import("./commands/graph/status.js"),
    },
    {
      usage: "graph context <item>",
      help: "print the context block that its agent is given",
      flags: [pr, repo, format],
      load: () => import("./commands/graph/context.js"),
    },
    {
      usage: "graph skip <item>",
      help: "declare that skippable nodes will not run",
      flags: [
        { flags: "--node <token...>", help: "node ids, or the name of a skip set", required: true },
        reason,
        actor,
        at,
        key,
        pr,
        repo,
        format,
      ],
      load: () => import("./commands/graph/skip.js"),
    },
    {
      usage: "graph allow <item>",
      help: "let this item's agent change protected files",
      flags: [
        { flags: "--path <file...>", help: "their paths from the repository's root", required: true },
        reason,
        actor,
        pr,
        repo,
        format,
      ],
      load: () => import("./commands/graph/allow.js"),
    },
    {
      usage: "graph force <item>",
      help: "move the pointer, and record the move as forced",
      flags: [
        { flags: "--to <node>", help: "the node to move to", required: true },
        reason,
        actor,
        at,
        key,
        pr,
        repo,
        format,
      ],
      load: () => import("./commands/graph/force.js"),
    },
    {
      usage: "graph start <item>",
      help: "place an item, to drive it by hand in your checkout",
      flags: [loop("any loop that works on a branch (default: work-item)"), pr, repo, format],
      load: () => import("./commands/graph/start.js"),
    },
    {
      usage: "graph complete <item>",
      help: "claim the node of an item that you drive by hand",
      flags: [{ flags: "--node <id>", help: "the node that you claim (default: the current one)" }, pr, repo, format],
      load: () => import("./commands/graph/complete.js"),
    },
    {
      usage: "graph advance <item>",
      help: "read an item's gate now",
      flags: [pr, repo, format],
      load: () => import("./commands/graph/advance.js"),
    },
  ],
};
