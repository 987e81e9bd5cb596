import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { RequestError } from "@agentclientprotocol/sdk";
import { expect, test } from "vitest";
import { agentProblem } from "../../src/agents/agents.js";
import { faultOf } from "../../src/agents/faults.js";
import { errorSentAsReport } from "../../src/agents/provider-errors.js";
import { resetTime } from "../../src/agents/reset-time.js";
import { transcriptCap } from "../../src/agents/transcript.js";
import { harness, isAlive } from "./harness.js";

test.each([
  [{ say: 'API Error: 401 {"type":"authentication_error"}' }, "login", /key was refused.*MY_KEY/],
  [{ misbehave: "no-login" }, "login", /not logged in/],
  [{ say: "API Error: 529 Overloaded" }, "outage", /529 Overloaded/],
  [{ steps: [{ say: "Let me see." }, { run: "true", say: "" }] }, "error", /without a report/],
  [{ say: "I will not.", stop: "refusal" }, "refusal", /I will not/],
  [{ stop: "max_tokens" }, "tokens", /ran out of tokens/],
  [{ stop: "cancelled" }, "error", /broke off/],
  [{ crash: "out of memory" }, "error", /exited with code 3[\s\S]*out of memory/],
  [{ misbehave: "garbage" }, "error", /ACP mode[\s\S]*Segmentation/],
  [{ misbehave: "endless-line" }, "error", /more than 32 MB/],
  [{ misbehave: "endless-output" }, "error", /would not end/],
])("%j is a fault, and the agent is ended", async (rule, kind, message) => {
  const { turn, agent, paths } = harness([rule], { definition: { passEnv: ["MY_KEY"] } });
  const answered = "say" in rule || "steps" in rule || "stop" in rule || rule.misbehave === "endless-output";
  expect(await turn("Go")).toEqual({
    conversation: answered ? expect.any(String) : null,
    usage: { inputTokens: null, outputTokens: null, usd: null },
    fault: { kind, message: expect.stringMatching(message) },
  });
  expect(isAlive(agent.turns()[0].pid)).toBe(false);
  expect(statSync(paths.transcript).size).toBeLessThanOrEqual(transcriptCap);
});

test.each([
  ["silence", { idleMinutes: 0.003, turnMinutes: 1e9 }, /limits.idleMinutes/],
  ["overrun", { idleMinutes: 1e9, turnMinutes: 0.005 }, /limits.turnMinutes/],
])("%s ends the turn and names its limit", async (kind, limits, message) => {
  const { fault } = await harness([{ misbehave: kind }], limits).turn("Go");
  expect(fault).toEqual({ kind, message: expect.stringMatching(message) });
});

test("a child that outlives its parent neither holds up the turn nor lives on", async () => {
  const orphan = "echo $$ > pid.new; mv pid.new pid; exec sleep 600";
  const { turn, paths } = harness([{ orphan, waitFor: "pid", crash: "bye" }]);
  expect((await turn("Go")).fault.message).toContain("bye");
  expect(isAlive(Number(readFileSync(join(paths.checkout, "pid"), "utf8")))).toBe(false);
});

test("a usage limit says when it ends, and what was spent before it", async () => {
  const reset = Math.floor(Date.now() / 1000) + 3600;
  const { turn } = harness([{ usage: { usd: 0.5 }, fail: `Claude AI usage limit reached|${reset}` }]);
  expect(await turn("Go")).toMatchObject({
    usage: { usd: 0.5 },
    fault: { kind: "usage-limit", retryAt: new Date(reset * 1000).toISOString() },
  });
});

test.each([
  [{ definition: { model: "huge" } }, /"huge".*agents.define.mine.model/],
  [{ definition: { command: ["no-such-agent"] } }, /no-such-agent was not found/],
  [{ kind: "bubblewrap", env: { PATH: "/nowhere" } }, /bubblewrap/i],
])("%j is a fault of the set-up, and no prompt is sent", async (options, message) => {
  const { turn, agent } = harness([{}], options);
  expect((await turn("Go")).fault).toEqual({ kind: "setup", message: expect.stringMatching(message) });
  expect(agent.turns()).toEqual([]);
});

test("what keeps an agent from starting is said with its fix", () => {
  const problem = (name, { kind = "bubblewrap", path = "/bin/agent", env = {}, define = {} } = {}) =>
    agentProblem(name, { define, env, sandbox: { kind, which: () => path } });
  expect(problem("constructor", { define: { mine: {} } })).toMatch(/no agent called.*claude.*or mine/);
  expect(problem("mine", { define: { mine: { model: "m" } } })).toMatch(/preset or a command/);
  expect(problem("codex", { path: null })).toMatch(/npm install -g @agentclientprotocol\/codex-acp/);
  expect(problem("gemini", { env: { GEMINI_API_KEY: "" } })).toMatch(/Set GEMINI_API_KEY/);
  expect(problem("codex", { env: { OPENAI_API_KEY: "k", CODEX_CONFIG: "model=x" } })).toMatch(/CODEX_CONFIG.*JSON/);
  expect(problem("gemini", { kind: "none" })).toBeNull();
  expect(problem("claude", { env: { ANTHROPIC_AUTH_TOKEN: "t" }, define: { claude: { model: "m" } } })).toBeNull();
});

test.each([
  [400, "API key not valid. Please pass a valid API key.", "login"],
  [429, "Try again later.", "usage-limit"],
  [-32603, "You've hit your limit · resets 3pm (UTC)", "usage-limit"],
  [-32603, "Prompt is too long", "tokens"],
  [-32603, "API Error: 500 at handler (/app/agent.js:401:9)", "outage"],
  [-32603, "TypeError at handler (/app/agent.js:529:9)", "error"],
  [
    429,
    "You exceeded your current quota, please check your plan and billing details. Please retry in 31s.",
    "usage-limit",
  ],
  [429, '{"error":{"code":"insufficient_quota"}}', "balance"],
  [400, "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).", "tokens"],
  [503, "The model is overloaded. Please try again later.", "outage"],
  [-32603, "EDQUOT: disk quota exceeded", "error"],
])("error %i, %s, is of kind %s", (code, message, kind) => {
  expect(faultOf(new RequestError(code, message), { name: "a", keyNames: [] }, String).kind).toBe(kind);
});

test.each([
  ["You're out of extra usage · resets 5am (America/New_York)", "usage-limit"],
  ["Now I will add the tests.You’re out of extra usage · resets 5am (UTC)", "usage-limit"],
  ["Half done.\n\nYou've hit your Opus limit · resets Jan 3, 5am (UTC)", "usage-limit"],
  ["5-hour limit reached ∙ resets 3pm", "usage-limit"],
  ["You're out of usage credits", "usage-limit"],
  ["Your org is out of usage · add funds to continue", "balance"],
  ["Credit balance is too low", "balance"],
  ["Quota exceeded. Check your plan and billing details.", "balance"],
  ["unexpected status 402 Payment Required: Insufficient credits", "balance"],
  ["Selected model is at capacity. Please try a different model.", "outage"],
  ["unexpected status 502 Bad Gateway", "outage"],
  ["Prompt is too long · try /compact", "tokens"],
  ["Codex ran out of room in the model's context window.", "tokens"],
])("the last message %j is no report, but a fault of kind %s", (report, kind) => {
  const error = new RequestError(-32603, errorSentAsReport(report));
  expect(faultOf(error, { name: "a", keyNames: [] }, String).kind).toBe(kind);
});

test.each([
  'The banner now reads: "You\'re out of extra usage · resets 5am"',
  "Usage limit reached errors are now retried.",
  "Fixed the API Error: 401 that the client showed.",
  "API errors now carry a code.",
  "API Error handling is now in one place.",
  "Prompt is too long is now caught and explained.",
])("a report about errors is still a report: %s", (report) => {
  expect(errorSentAsReport(report)).toBeNull();
});

test.each([
  ["You've hit your limit · resets 3pm (Asia/Tokyo)", "2030-01-02T06:00:00.000Z"],
  ["resets Jan 3, 12:30am (UTC)", "2030-01-02T00:30:00.000Z"],
  ["Try again in 1 day 2 hours 5 minutes.", "2030-01-02T14:05:00.000Z"],
  ["Your quota will reset after 1h30m15s.", "2030-01-01T13:30:15.000Z"],
  ["resets at 2030-01-01T18:00:00+01:00", "2030-01-01T17:00:00.000Z"],
  ["limit reached|1000000000", undefined],
  ["resets 3pm (Nowhere/Else)", undefined],
  ["Try again later.", undefined],
])("the end of a limit is read from %j", (text, expected) => {
  expect(resetTime(text, new Date("2030-01-01T12:00:00Z"))?.toISOString()).toBe(expected);
});

test("a turn that anyone may steer does not start once the network is no longer restricted", async () => {
  const { turn, agent } = harness([{}]);
  const { fault } = await turn("Label it", { isSteeredByAnyone: true });
  expect([fault, agent.turns()]).toEqual([
    { kind: "setup", message: expect.stringContaining("sandbox.network: restricted") },
    [],
  ]);
});
