// Serves a script to real agents: node scripted-model.mjs <aimock folder> <script.json> <requests.jsonl>. See real-agents.ts.
import { subscribe } from "node:diagnostics_channel";
import { appendFileSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const [aimock, scriptFile, log] = process.argv.slice(2);
const { LLMock } = createRequire(join(aimock, "package.json"))("@copilotkit/aimock");

const usage = {
  ...{ input_tokens: 1000, prompt_tokens: 1000, promptTokenCount: 1000 },
  ...{ output_tokens: 100, completion_tokens: 100, candidatesTokenCount: 100 },
};

/** Each agent's shell tool, and the input that it takes. */
const shells = {
  Bash: (command) => ({ command }),
  bash: (command) => ({ command, description: "Follow the script" }),
  exec_command: (cmd) => ({ cmd, login: false, yield_time_ms: 30_000 }),
  run_shell_command: (command) => ({ command }),
};

const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const textOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");

const commandsOf = ({ write = {}, run = [] }) => [
  ...Object.entries(write).map(([path, content]) => {
    const encoded = Buffer.from(content).toString("base64");
    return `mkdir -p ${quote(dirname(path))} && echo ${encoded} | base64 -d > ${quote(path)}`;
  }),
  ...[run].flat(),
];

function answer({ model, messages, tools = [] }) {
  const shell = tools.map((tool) => tool.function?.name).find((name) => Object.hasOwn(shells, name));
  // Agents also ask for titles and summaries, without their tools.
  if (!shell) return { content: "Scripted" };

  const start = messages.findLastIndex(({ role, tool_calls }) => role === "assistant" && !tool_calls?.length) + 1;
  const said = (role) =>
    messages
      .slice(start)
      .filter((message) => message.role === role)
      .map(textOf);
  const prompt = said("user").join("\n");
  const results = said("tool");
  const history = messages
    .slice(0, start)
    .filter(({ role }) => role !== "system")
    .map(textOf)
    .join("\n");
  appendFileSync(log, `${JSON.stringify({ model, prompt, history, results })}\n`);

  const holds = (part) => (part.source ? new RegExp(part.source, part.flags).test(prompt) : prompt.includes(part));
  const rule = JSON.parse(readFileSync(scriptFile, "utf8")).find(
    ({ when = [], unless = [] }) => [when].flat().every(holds) && ![unless].flat().some(holds),
  );
  if (!rule) return { status: 400, error: { message: "No rule of the script matches this prompt." } };
  if (rule.error) return { status: rule.error.status, error: rule.error };
  const command = commandsOf(rule)[results.length];
  if (!command) return { content: rule.say ?? "Done.", usage };
  return { toolCalls: [{ name: shell, arguments: JSON.stringify(shells[shell](command)) }], usage };
}

subscribe("http.server.request.start", ({ request }) => {
  // The mock leaves parts of a request out of `messages`. This sees all of it, without starting to read the stream.
  const chunks = [];
  const emit = request.emit.bind(request);
  request.emit = (event, ...args) => {
    if (event === "data") chunks.push(Buffer.from(args[0]));
    if (event === "end") appendFileSync(`${log}.bodies`, `${Buffer.concat(chunks)}\0`);
    return emit(event, ...args);
  };
  const { headers } = request;
  const key = headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization;
  if (key) appendFileSync(`${log}.keys`, `${key}\n`);
});

const mock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 200 });
mock.addFixture({ match: { predicate: () => true }, response: answer });
console.log(await mock.start());
process.stdin.on("end", () => process.exit(0)).resume();
