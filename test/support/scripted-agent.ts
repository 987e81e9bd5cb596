import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Actions run in the order they are written. With no `say`, the report is the output so far, or else "Done." */
export interface Actions {
  /** Paths are relative to the checkout. */
  write?: Record<string, string>;
  remove?: string | string[];
  /** A shell command. What it prints, and `(exit N)` if it fails, is added to the turn's output. */
  run?: string;
  /** `{output}` stands for the turn's output. A list is sent piece by piece. */
  say?: string | string[];
  think?: string;
  /** This turn's own share; the agent reports cost as a running total, as real ones do. */
  usage?: { input?: number; output?: number; usd?: number };
  /** Asks for permission, and adds the kind of the chosen option to the output. */
  ask?: string;
  /** Waits until the test calls `letGo` with this name. It works through a sandbox. */
  hold?: string;
  /** Waits until this file exists. */
  waitFor?: string;
  /** For using an action twice. */
  steps?: Actions[];
  /** Leaves this shell command running in a session of its own. */
  orphan?: string;
  /** A raw line on standard output. */
  print?: string;
  stop?: "refusal" | "max_tokens" | "max_turn_requests" | "cancelled";
  /** Answers the prompt with this error. */
  fail?: string;
  /** Prints this on standard error and exits with 3. */
  crash?: string;
  misbehave?: "silence" | "overrun" | "garbage" | "endless-output" | "endless-line" | "no-login";
}

export type Pattern = string | RegExp | (string | RegExp)[];

/** The first rule that matches is followed. A prompt that matches none fails the turn and says so. */
export interface Rule extends Actions {
  /** All of these are in the prompt. Without it, any prompt matches. */
  when?: Pattern;
  /** None of these is in the prompt. */
  unless?: Pattern;
  /** The rule is spent after this many turns in one checkout. */
  times?: number;
}

export const scriptAsJson = (script) =>
  `${JSON.stringify(script, (_, value) => (value instanceof RegExp ? { source: value.source, flags: value.flags } : value))}\n`;

/**
 * An agent for `agents.define`, given a `scratch()`:
 *
 *     const agent = scriptedAgent(box, [
 *       { when: "Add a greeting", times: 1, write: { "hi.txt": "helo" }, say: "Added it." },
 *       { when: /tests? failed/i, write: { "hi.txt": "hello" }, run: "cat hi.txt", say: "It now says {output}." },
 *     ]);
 *     const agents = { default: "scripted", define: { scripted: { command: agent.command } } };
 *
 * `load` makes loading a conversation go wrong; `cost: "process"` restarts the running total with the process.
 */
export function scriptedAgent(box, rules: Rule[] = [{}], options: { load?: "fail" | "crash"; cost?: "process" } = {}) {
  const file = join(mkdtempSync(join(box.root, "agent-")), "script.json");
  const script = { rules, letGo: [] as string[], ...options };
  // Written in place, since a sandbox that shows the file would not see a replacement.
  const save = (change = {}) => writeFileSync(file, scriptAsJson(Object.assign(script, change)));
  save();
  const inside = (folder) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);

  /** The turns that scripted agents in this box have begun, oldest first, while their homes last. */
  const turns = (): Turn[] =>
    [box.env.HOME, ...inside(join(box.home, "items")).flatMap((item) => inside(join(item, "homes")))]
      .map((home) => join(home, ".scripted-agent", "turns.jsonl"))
      .flatMap((log) => (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : []))
      .map((line) => JSON.parse(line))
      .sort((a, b) => a.at - b.at);

  return {
    command: [process.execPath, fileURLToPath(new URL("scripted-agent.mjs", import.meta.url)), file],
    /** Replaces the rules, from the next turn on. */
    follow: (rules: Rule[], changed: typeof options = {}) => save({ rules, ...changed }),
    letGo: (name: string) => save({ letGo: [...script.letGo, name] }),
    turns,
    prompts: () => turns().map((turn) => turn.prompt),
  };
}

interface Turn {
  /** A picture stands in it as `[<type> <base64>]`. */
  prompt: string;
  /** The earlier prompts of its conversation. */
  history: string[];
  conversation: string;
  cwd: string;
  /** As the agent sees it, so of use only without a sandbox. */
  pid: number;
  mode: string;
  model: string;
  mcpServers: object[];
}
