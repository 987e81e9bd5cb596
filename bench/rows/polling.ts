import { startGitHub } from "../../test/support/github/index.js";
import { until } from "../../test/support/scratch.js";
import { cpuMs, residentMb, shown } from "../measure.js";
import { stage } from "../stage.js";

const REPOS = 1000;

/** What quiet repositories cost, at the default interval. */
export default async function polling() {
  const github = await startGitHub({ keep: true });
  github.setQuota(1_000_000);
  const repos = [];
  while (repos.length < REPOS) repos.push((await github.createRepo()).ref);
  const { loop } = await stage({ config: { repos, trackers: github.trackers }, env: github.env });
  // Every poll ends by asking for the newest commit.
  const polls = () => github.requests.filter(({ line }) => line.includes("/commits?")).length;
  const counts = () => [polls(), github.requests.length, github.spent(), cpuMs(loop.pid())];

  // First polls are spread out, so one repository's second may come before another's first.
  await until(async () => (await loop.client.health()).repos.every(({ polledAt }) => polledAt), 120_000);
  const before = counts();
  await until(() => polls() >= before[0] + REPOS);
  const [done, requests, spent, cpu] = counts().map((count, at) => count - before[at]);
  const resident = residentMb(loop.pid());
  await loop.stop();
  await github.stop();
  return [
    { measure: "1,000 quiet repositories: quota for the first start", figure: shown(before[2], "requests") },
    {
      measure: "1,000 quiet repositories: one poll of one",
      figure: [shown(requests / done, "requests"), shown(spent / done, "quota"), shown(cpu / done, "ms CPU")].join(
        ", ",
      ),
    },
    { measure: "1,000 quiet repositories: resident", figure: shown(resident, "MB") },
  ];
}
