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
  /** By repository: when each of its polls ended, which is by asking for the newest commit. */
  const polls = new Map();
  const server = createServer(async (request, response) => {
    const repo = `github:${/\/repos\/([^/]+\/[^/?]+)/.exec(request.url)?.[1]}`;
    if (hanging.has(repo)) return;
    if (request.url.includes("/commits?")) polls.set(repo, [...(polls.get(repo) ?? []), performance.now()]);
    await sleep(LATENCY_MS);
    const { authorization, "if-none-match": etag } = request.headers;
    const reply = await fetch(site + request.url, {
      headers: { authorization, ...(etag && { "if-none-match": etag }) },
    }).catch(() => null);
    // The stand-in stops while the last requests are on their way.
    if (!reply) return void response.destroy();
    response.writeHead(reply.status, { etag: reply.headers.get("etag") ?? "" }).end(await reply.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { hanging, polls, url: `http://127.0.0.1:${server.address().port}/api/v3`, server };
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
  const { hanging, polls, url, server } = await slowWayTo(github.site);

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
  // From the time between polls, since a count would depend on where the window cuts a round.
  async function pollsPerSecond() {
    polls.clear();
    await sleep(WINDOW_MS);
    const rateOf = (times = []) => (times.length < 2 ? 0 : ((times.length - 1) * 1000) / (times.at(-1) - times[0]));
    return repos.slice(HANGING).reduce((sum, repo) => sum + rateOf(polls.get(repo)), 0);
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
