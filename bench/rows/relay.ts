import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { theLoop } from "../../test/support/daemon.js";
import { scratch, write } from "../../test/support/scratch.js";
import { scriptedAgent } from "../../test/support/scripted-agent.js";
import { interleaved, median, within } from "../measure.js";
import { shop } from "../stage.js";

const DELAY_MS = 200;
/** About the size of a request in the middle of a conversation. */
const PROMPT_BYTES = 100_000;

/** Prints the milliseconds from each request to the first byte of its reply's body. */
const CALLS = `
const call = async () => {
  const began = performance.now();
  const headers = { "x-api-key": process.env.MODEL_KEY };
  const reply = await fetch(process.env.MODEL_URL, { method: "POST", headers, body: "a".repeat(${PROMPT_BYTES}) });
  let first;
  for await (const _ of reply.body) first ??= performance.now();
  if (!reply.ok) throw new Error("The model's reply was " + reply.status);
  return first - began;
};
for (let count = 0; count < 7; count++) console.log(await call());`;

/** A function that has an agent call the model in a new turn, under a daemon with this network, and gives the times. */
async function daemonWith(network: string, url: string) {
  const box = scratch({ keep: true });
  process.on("exit", box.remove);
  write(box.root, { "calls.mjs": CALLS });
  const script = join(box.root, "calls.mjs");
  const { command } = scriptedAgent(box, [{ run: `node ${script}` }]);
  const agent = { command, gateway: { urlEnv: "MODEL_URL", keyEnv: "MODEL_KEY" } };
  const config = { agents: { default: "calls", define: { calls: agent } }, sandbox: { network, read: [script] } };
  const loop = theLoop(box, config, { env: { MODEL_URL: url, MODEL_KEY: "made-up-model-key" } });
  await loop.start();
  const dir = box.repo(shop);
  async function turn() {
    const { ref } = await loop.client.create({ dir, title: "Call the model", body: "" });
    await loop.client.comment({ workItem: ref, body: "the-loop do" });
    return (await loop.settled(ref)).report.split("\n").map(Number);
  }
  return { turn, stop: loop.stop };
}

export default async function relay() {
  const model = createServer((request, response) =>
    request.resume().on("end", () => {
      setTimeout(() => response.writeHead(200, { "content-type": "text/event-stream" }).write("data: a\n\n"), DELAY_MS);
      setTimeout(() => response.end("data: b\n\n"), DELAY_MS + 100);
    }),
  );
  await once(model.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${model.address().port}/v1`;
  const daemons = [await daemonWith("restricted", url), await daemonWith("open", url)];
  const samples = await interleaved(3, ...daemons.map(({ turn }) => turn));
  const [relayed, direct] = samples.map((turns) => median(turns.flat()));
  await Promise.all(daemons.map(({ stop }) => stop()));
  model.close();
  return [within(1.1, "A streamed model reply through the relay, to its first byte", relayed, "Direct", direct)];
}
