import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { startGitHub } from "../../test/support/github/index.js";
import { interleaved, median, shown } from "../measure.js";
import { stage } from "../stage.js";

const SECRET = "made-up";
const CONNECTIONS = 16;
const BURST_MS = 700;

/** GitHub's own example of a new comment, as the bytes of a whole request. */
function delivery(repo: string) {
  const events = createRequire(import.meta.url)("@octokit/webhooks-examples");
  const [example] = events.find(({ name }) => name === "issue_comment").examples;
  const body = JSON.stringify({ ...example, repository: { ...example.repository, full_name: repo } });
  const head = [
    "POST /webhooks/github HTTP/1.1",
    "host: 127.0.0.1",
    "content-type: application/json",
    `content-length: ${Buffer.byteLength(body)}`,
    "x-github-event: issue_comment",
    `x-hub-signature-256: sha256=${createHmac("sha256", SECRET).update(body).digest("hex")}`,
  ];
  return Buffer.from(`${head.join("\r\n")}\r\n\r\n${body}`);
}

/** Answers a second. It writes to bare sockets, since an HTTP client would be slower than either server. */
async function rate(port: number, request: Buffer) {
  const began = performance.now();
  let answered = 0;
  const sockets = Array.from({ length: CONNECTIONS }, () => {
    const socket = connect(port, "127.0.0.1").on("data", (answer) => {
      if (answer.toString("latin1", 9, 12) !== "202") socket.destroy(new Error(String(answer)));
      else if (++answered && performance.now() - began < BURST_MS) socket.write(request);
      else socket.end();
    });
    socket.write(request);
    return once(socket, "close");
  });
  await Promise.all(sockets);
  return (answered * 1000) / (performance.now() - began);
}

export default async function webhooks() {
  const github = await startGitHub({ keep: true });
  const repo = await github.createRepo();
  const { loop, started } = await stage({
    config: { repos: [repo.ref], trackers: github.trackers, webhooks: { enabled: true, port: 0 } },
    env: { ...github.env, THE_LOOP_WEBHOOK_SECRET: SECRET },
  });
  const bare = spawn(process.execPath, ["bench/bare-server.mjs", SECRET], { env: {} });
  process.on("exit", () => bare.kill());
  const ports = [new URL(started.webhookUrl).port, await once(bare.stdout, "data")].map(Number);

  const request = delivery(repo.name);
  const [ours, base] = (await interleaved(7, ...ports.map((port) => () => rate(port, request)))).map(median);
  bare.kill();
  await loop.stop();
  await github.stop();
  return [
    {
      measure: `Signed webhooks of ${Math.round(request.length / 1000)} KB answered`,
      figure: shown(ours, "a second"),
      baseline: `bare server: ${shown(base, "a second")}`,
      ratio: ours / base,
    },
  ];
}
