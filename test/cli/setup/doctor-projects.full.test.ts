import { expect, test } from "vitest";
import { theLoop } from "../../support/daemon.js";
import { startGitHub } from "../../support/github/index.js";
import { startJira } from "../../support/jira/index.js";
import { startLinear } from "../../support/linear/index.js";
import { scratch } from "../../support/scratch.js";

test("doctor gives the id for a name, says who each id is, and names the variable of a rejected credential", async () => {
  const [github, jira, linear] = await Promise.all([startGitHub(), startJira(), startLinear()]);
  const [repo, shop, eng] = [await github.createRepo(), jira.createRepo(), linear.createRepo()];
  async function doctor(users, env = {}) {
    const config = {
      repos: [repo.ref],
      trackers: { ...github.trackers, ...jira.trackers, ...linear.trackers },
      projects: [shop, eng].map(({ ref }) => ({ tickets: ref, repo: repo.ref })),
      routing: { authorizedUsers: ["github:alice", ...users] },
    };
    const loop = theLoop(scratch(), config, { env: { ...github.env, ...jira.env, ...linear.env, ...env } });
    const { checks } = await loop.json(["doctor"]);
    return checks.map(({ status, message }) => `${status} ${message}`).join("\n");
  }

  const atFirst = await doctor(["jira:alice"]);
  expect(atFirst.match(/^fail jira:alice in routing.authorizedUsers is nobody's id/gm)).toHaveLength(1);
  expect(atFirst).toContain(`- jira:${shop.alice.login}   # Alice Maintainer`);
  expect(atFirst).toContain("fail Nobody may give commands on linear:ENG");
  expect(atFirst).toContain(`- linear:${eng.bob.login}   # Bob Reviewer`);

  const ids = [`jira:${shop.alice.login}`, `linear:${eng.bob.login}`];
  const withIds = await doctor(ids);
  expect(withIds).toContain(`ok ${ids[0]} is Alice Maintainer`);
  expect(withIds).toContain(`ok ${ids[1]} is Bob Reviewer`);
  expect(withIds).not.toMatch(/^fail .*(jira|linear):/m);

  const refused = await doctor(ids, { JIRA_TOKEN: "stale", LINEAR_API_KEY: "" });
  expect(refused).toMatch(/^fail jira:SHOP: .*JIRA_TOKEN.*JIRA_EMAIL/m);
  expect(refused).toMatch(/^fail linear:ENG: .*LINEAR_API_KEY/m);
});
