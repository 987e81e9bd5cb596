import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { theLoop } from "../../test/support/daemon.js";
import { startGitHub } from "../../test/support/github/index.js";
import { scratch, until } from "../../test/support/scratch.js";
import { interleaved, median, shown, within } from "../measure.js";

const REPOS = 200;
const HANGING = 10;
const LATENCY_MS = 100;
const INTERVAL_SECONDS = 10;
/** Longer than a request may hang. */
const WINDOW_MS = 45_000;

/** Passes each request on after a delay, and never answers those about the repositories in `hanging`. */
async function slowWayTo(site) {
  const hanging = new Set();
  const server = createServer(async (request, response) => {
    if (hanging.has(`github:${/\/repos\/([^/]+\/[^/?]+)/.exec(request.url)?.[1]}`)) return;
    await sleep(LATENCY_MS);
    const { authorization, "if-none-match": etag } = request.headers;
    const reply = await fetch(site + request.url, {
      headers: { authorization, ...(etag && { "if-none-match": etag }) },
    });
    response.writeHead(reply.status, { etag: reply.headers.get("etag") ?? "" }).end(await reply.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { hanging, url: `http://127.0.0.1:${server.address().port}/api/v3`, server };
}

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Whether repositories that are slow or hang hold up the others, the start or the stop. */
export default async function sources() {
  const github = await startGitHub({ keep: true });
  github.setQuota(1_000_000);
  const repos = [];
  while (repos.length < REPOS) repos.push((await github.createRepo()).ref);
  const { hanging, url, server } = await slowWayTo(github.site);

  function daemonOn(watched) {
    const box = scratch({ keep: true });
    process.on("exit", box.remove);
    const trackers = { github: { ...github.trackers.github, url } };
    return theLoop(
      box,
      { repos: watched, trackers, polling: { intervalSeconds: INTERVAL_SECONDS } },
      { env: github.env },
    );
  }

  const firstStart = (watched) => async () => {
    const loop = daemonOn(watched);
    const ms = await timed(() => loop.start().then(() => loop.client.list()));
    await loop.stop();
    return ms;
  };
  const [one, all] = (await interleaved(7, firstStart(repos.slice(0, 1)), firstStart(repos))).map(median);

  const loop = daemonOn(repos);
  await loop.start();
  await until(async () => (await loop.client.health()).repos.every(({ polledAt }) => polledAt), 120_000);
  const healthy = new Set(repos.slice(HANGING).map((ref) => `GET /repos/${ref.split(":")[1]}/commits`));
  // Every poll ends by asking for the newest commit.
  async function pollsPerSecond() {
    github.requests.length = 0;
    await sleep(WINDOW_MS);
    return github.requests.filter(({ line }) => healthy.has(line.split("?")[0])).length / (WINDOW_MS / 1000);
  }
  const before = await pollsPerSecond();
  for (const ref of repos.slice(0, HANGING)) hanging.add(ref);
  const during = await pollsPerSecond();
  const stop = await timed(loop.stop);
  server.close().closeAllConnections();
  await github.stop();

  return [
    within(1.25, "200 repositories: a first start, until the API answers", all, "one repository", one),
    {
      measure: "Ten of them hang: polls of the other 190",
      figure: shown(during, "a second"),
      baseline: `none hangs: ${shown(before, "a second")}`,
      ratio: during / before,
      target: "≥ 0.9 ×",
      met: during / before >= 0.9,
    },
    { measure: "Ten of them hang: stopping", figure: shown(stop, "ms") },
  ];
}
