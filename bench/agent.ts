/** The demo's script as an agent that notes the time of each turn. With the argument `ask`, it only asks a question. */
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** How long each of a panel's reviewers takes. */
const REVIEW_MS = 10_000;

const now = () => performance.timeOrigin + performance.now();
const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
// The package cache is the one folder outside the checkout that all of an item's agents may write to.
const log = join(dirname(process.env.npm_config_cache), "turns.jsonl");

async function takeTurn({ sessionId, prompt: [{ text: prompt }] }) {
  const prompted = now();
  const { turnFor } = await import("../src/agents/demo/script.js");
  const field = (name) => new RegExp(`^${name}: (\\S+)`, "m").exec(prompt)?.[1] ?? "";
  const [node, reviewer] = [field("node"), field("reviewer")];
  if (reviewer) await sleep(REVIEW_MS);
  const { files, report } =
    process.argv[2] === "ask"
      ? { files: {}, report: "QUESTION: What next?" }
      : turnFor({ node, reviewer, folder: field("spec folder"), read });
  // Every turn then leaves something to commit.
  files["notes.txt"] = `${prompted}\n`;
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    // The demo's deliberate fault would have its reviewer send every walk back.
    writeFileSync(path, content.replace("FREE_FROM = 50;", "FREE_FROM = 5000;"));
  }
  const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: report } };
  send({ method: "session/update", params: { sessionId, update } });
  appendFileSync(log, `${JSON.stringify({ node, prompt, started: performance.timeOrigin, prompted, ended: now() })}\n`);
  return { stopReason: "end_turn" };
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
  "session/new": () => ({ sessionId: `at-${now()}` }),
  "session/prompt": takeTurn,
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) send({ id, result: (await methods[method]?.(params)) ?? {} });
});
