import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { theLoop } from "../support/daemon.js";
import { built, scratch, write } from "../support/scratch.js";
import { scriptedAgent } from "../support/scripted-agent.js";
import { schemaLines } from "./declared-surface.js";
import { CONFIGURED } from "./deployment.js";

/** A line for each field of a value, with its type. */
function fieldLines(name, value): string[] {
  if (Array.isArray(value)) return [`${name}: array`, ...value.flatMap((entry) => fieldLines(`${name}[]`, entry))];
  if (value === null || value === undefined) return [name];
  if (typeof value !== "object") return [name, `${name}: ${typeof value}`];
  return [name, ...Object.entries(value).flatMap(([key, entry]) => fieldLines(`${name}.${key}`, entry))];
}

async function mcpLines(env, cwd) {
  const client = new Client({ name: "test", version: "1" });
  const args = [built("cli.js"), "mcp"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd }));
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.flatMap(({ name, inputSchema }) => schemaLines(`mcp ${name}`, inputSchema));
}

async function sdkLines() {
  const sdk = await import(built("index.js"));
  return [
    ...fieldLines("sdk", { ...sdk }),
    ...fieldLines("sdk createClient()", sdk.createClient({ url: "", token: "" })),
    ...fieldLines("sdk loadLoop()", sdk.loadLoop("adhoc")),
    ...fieldLines("sdk readComment()", sdk.readComment("approved", { at: "approval" })),
  ];
}

/** What programs get from the build under test: each command's JSON, events, the state file, metrics, MCP and the SDK. */
export async function observedSurface() {
  const box = scratch();
  const cwd = box.repo(CONFIGURED);
  const agent = scriptedAgent(box, [{ write: { "src/hi.txt": "hi\n" }, usage: { input: 1, output: 1, usd: 0.5 } }]);
  const loop = theLoop(box, { agents: { default: "scripted", define: { scripted: { command: agent.command } } } });
  const lines = fieldLines("the-loop start", await loop.start());
  async function run(command, args = [], input = "") {
    const printed = await loop.json([...command.split(" "), ...args], { cwd, input, env: { TMPDIR: box.root } });
    lines.push(...fieldLines(`the-loop ${command}`, printed));
  }

  await run("run", ["Greet"]);
  for (const command of ["show", "logs", "events", "graph status", "graph context", "graph advance"])
    await run(command, ["1"]);
  await run("graph force", ["1", "--to", "work", "--reason", "Once more"]);
  await loop.settled("local:shop#1");
  await run("comment", ["1", "done", "--wait"]);

  await run("new", ["Greet by hand"]);
  await run("graph skip", ["2", "--node", "design", "nothing", "--reason", "Small"]);
  await run("graph start", ["2", "--loop", "adhoc"]);
  write(cwd, { "src/hi.txt": "broken\n" });
  await run("graph complete", ["2"]);
  await run("check", ["2"]);
  await run("check --all");

  await run("explain --at phase-selection", [], "the-loop execute\n- [ ] design");
  await run("explain --at goal-definition", [], "Goal: speed\nSuccess criteria:\n- faster");
  for (const command of ["list", "graph show", "status", "doctor", "init --yes"]) await run(command);
  for (const event of await loop.client.events()) lines.push(...fieldLines(`event ${event.type}`, event));
  const stateFile = JSON.parse(readFileSync(join(cwd, "docs/specs/issue-2/graph-state.json"), "utf8"));
  const metrics = await fetch(`${loop.url()}/metrics`, { headers: { authorization: `Bearer ${loop.token()}` } });
  lines.push(
    ...fieldLines("graph-state.json", stateFile),
    ...(await metrics.text()).match(/^the_loop_\S+/gm).map((name) => `metric ${name}`),
    ...(await mcpLines(loop.env, cwd)),
    ...(await sdkLines()),
  );
  await run("stop");
  await run("demo --loop adhoc --yes");
  return [...new Set(lines)];
}
