// An ACP agent that follows a script: node scripted-agent.mjs <script.json>. See scripted-agent.ts for the rules.
import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const log = join(process.env.HOME, ".scripted-agent", "turns.jsonl");
const conversationFile = (id) => join(dirname(log), `${id}.jsonl`);
const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1).map(JSON.parse) : []);
const append = (file, value) => appendFileSync(file, `${JSON.stringify(value)}\n`);
mkdirSync(dirname(log), { recursive: true });

// A test may be rewriting the script at this moment.
async function script() {
  for (;;) {
    const text = readFileSync(process.argv[2], "utf8");
    if (text.endsWith("\n")) return JSON.parse(text);
    await sleep(5);
  }
}

const frame = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const send = (message) => process.stdout.write(frame(message));
const update = (sessionId, change) => send({ method: "session/update", params: { sessionId, update: change } });
const chunk = (text, sessionUpdate = "agent_message_chunk") => ({ sessionUpdate, content: { type: "text", text } });
const forever = () => new Promise(() => setInterval(() => {}, 60_000));
const answers = new Map();
const session = { mode: "default", model: "standard", usd: 0, cancel() {} };

async function flood(text) {
  for (;;) if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

const misbehaviours = {
  silence: forever,
  garbage: () => flood("Segmentation fault? <html> {not json\n".repeat(100)),
  "endless-line": () => flood("x".repeat(65_536)),
  "endless-output": ({ id }) =>
    flood(frame({ method: "session/update", params: { sessionId: id, update: chunk("and on ".repeat(9000)) } })),
  async overrun({ id }) {
    for (; ; await sleep(20)) update(id, chunk("Nearly there. ", "agent_thought_chunk"));
  },
  "no-login": () => Promise.reject({ code: -32000, message: "Authentication required" }),
};

const tool = (turn, title) => update(turn.id, { sessionUpdate: "tool_call", toolCallId: randomUUID(), title });

const actions = {
  write(files, turn) {
    for (const [path, content] of Object.entries(files)) {
      tool(turn, `Write ${path}`);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  },
  remove(paths, turn) {
    for (const path of [paths].flat()) {
      tool(turn, `Remove ${path}`);
      rmSync(path, { recursive: true, force: true });
    }
  },
  run(command, turn) {
    tool(turn, command);
    const { stdout, status } = spawnSync("sh", ["-c", `exec 2>&1\n${command}`], { encoding: "utf8" });
    turn.output += status ? `${stdout}(exit ${status})\n` : stdout;
  },
  say(pieces, turn) {
    for (const piece of [pieces].flat()) {
      const text = piece.replaceAll("{output}", () => turn.output.trim());
      turn.said = (turn.said ?? "") + text;
      update(turn.id, chunk(text));
    }
  },
  think: (text, turn) => update(turn.id, chunk(text, "agent_thought_chunk")),
  usage({ input = 0, output = 0, usd }, turn) {
    turn.usage = { inputTokens: input, outputTokens: output, totalTokens: input + output };
    if (usd === undefined) return;
    session.usd += usd;
    append(conversationFile(turn.id), { usd });
    update(turn.id, {
      sessionUpdate: "usage_update",
      used: 1,
      size: 9,
      cost: { amount: session.usd, currency: "USD" },
    });
  },
  async ask(title, turn) {
    const kinds = ["reject_always", "allow_always", "reject_once", "allow_once"];
    const options = kinds.map((kind) => ({ kind, name: kind, optionId: randomUUID() }));
    const id = randomUUID();
    const toolCall = { toolCallId: id, title };
    send({ id, method: "session/request_permission", params: { sessionId: turn.id, toolCall, options } });
    const { outcome } = await new Promise((resolve) => answers.set(id, resolve));
    turn.output += `${options.find((option) => option.optionId === outcome.optionId)?.kind ?? "cancelled"}\n`;
  },
  async waitFor(path) {
    while (!existsSync(path)) await sleep(10);
  },
  async hold(name) {
    while (!(await script()).letGo.includes(name)) await sleep(10);
  },
  async steps(steps, turn) {
    for (const step of steps) await perform(step, turn);
  },
  orphan(command) {
    spawn("sh", ["-c", command], { detached: true, stdio: ["ignore", "inherit", "inherit"] }).unref();
  },
  print: (line) => process.stdout.write(`${line}\n`),
  stop(reason, turn) {
    turn.stopReason = reason;
  },
  fail: (message) => Promise.reject({ code: -32603, message }),
  crash: (stderr) => new Promise(() => process.stderr.write(`${stderr}\n`, () => process.exit(3))),
  misbehave: (how, turn) => misbehaviours[how](turn),
};

async function perform({ when, unless, times, ...step }, turn) {
  for (const [name, value] of Object.entries(step)) {
    if (!actions[name]) throw new Error(`The script has an unknown action: ${name}`);
    if (!turn.cancelled) await actions[name](value, turn);
  }
}

function settings() {
  const options = ["standard", "large"].map((value) => ({ value, name: value }));
  return {
    modes: {
      currentModeId: session.mode,
      availableModes: ["default", "bypassPermissions"].map((id) => ({ id, name: id })),
    },
    configOptions: [
      { id: "model", name: "Model", category: "model", type: "select", currentValue: session.model, options },
    ],
  };
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: true, promptCapabilities: { image: true } },
  }),
  "session/new"({ mcpServers }) {
    const sessionId = randomUUID();
    writeFileSync(conversationFile(sessionId), "");
    Object.assign(session, { mode: "default", model: "standard", usd: 0, mcpServers });
    return { sessionId, ...settings() };
  },
  async "session/load"({ sessionId, mcpServers }) {
    session.mcpServers = mcpServers;
    const { load, cost } = await script();
    if (load === "crash") process.exit(3);
    if (load === "fail" || !existsSync(conversationFile(sessionId))) throw { code: -32002, message: "Not found" };
    for (const { prompt, said, usd } of linesOf(conversationFile(sessionId))) {
      if (prompt) update(sessionId, chunk(prompt, "user_message_chunk"));
      if (said) update(sessionId, chunk(said));
      if (usd && cost !== "process") session.usd += usd;
    }
    return settings();
  },
  "session/set_mode"({ modeId }) {
    session.mode = modeId;
    return {};
  },
  "session/set_config_option"({ value }) {
    if (!["standard", "large"].includes(value)) throw { code: -32602, message: `No such model: ${value}` };
    session.model = value;
    return settings();
  },
  "session/cancel": () => session.cancel(),
  async "session/prompt"({ sessionId: id, prompt: blocks }) {
    const prompt = blocks.map((block) => block.text ?? `[${block.mimeType} ${block.data}]`).join("\n");
    const cwd = process.cwd();
    const holds = (part) => (part.source ? new RegExp(part.source, part.flags).test(prompt) : prompt.includes(part));
    const used = (rule) => linesOf(log).filter((turn) => turn.cwd === cwd && turn.rule === JSON.stringify(rule)).length;
    const rule = (await script()).rules.find(
      (rule) =>
        [rule.when ?? []].flat().every(holds) &&
        ![rule.unless ?? []].flat().some(holds) &&
        (rule.times === undefined || used(rule) < rule.times),
    );
    const history = linesOf(conversationFile(id)).flatMap((entry) => entry.prompt ?? []);
    const { mode, model, mcpServers } = session;
    const facts = { at: Date.now(), conversation: id, cwd, pid: process.pid, mode, model, mcpServers };
    append(log, { prompt, history, ...facts, rule: JSON.stringify(rule) });
    append(conversationFile(id), { prompt });
    if (!rule) throw new Error(`No rule of the script matches this prompt: ${prompt.slice(0, 300)}`);

    const turn = { id, output: "", stopReason: "end_turn" };
    const cancelled = new Promise((resolve) => {
      session.cancel = () => resolve(Object.assign(turn, { cancelled: true, stopReason: "cancelled" }));
    });
    await Promise.race([perform(rule, turn), cancelled]);
    if (turn.said === undefined && !turn.cancelled) actions.say(turn.output.trim() ? "{output}" : "Done.", turn);
    append(conversationFile(id), { said: turn.said });
    return { stopReason: turn.stopReason, usage: turn.usage };
  },
};

createInterface({ input: process.stdin })
  .on("close", () => process.exit(0))
  .on("line", async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) return answers.get(id)?.(result);
    try {
      if (!methods[method]) throw { code: -32601, message: `Method not found: ${method}` };
      const result = await methods[method](params);
      if (id !== undefined) send({ id, result });
    } catch ({ code, message }) {
      if (id !== undefined) send({ id, error: { code: Number.isInteger(code) ? code : -32603, message } });
    }
  });
