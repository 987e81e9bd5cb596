import { expect, test } from "vitest";
import { stringify } from "yaml";
import { httpServer } from "../../support/http-server.js";
import { stage } from "./stage.js";

test("a host that the set-up, the agent or the tests may not reach is in the journal, and the agent is told once", async () => {
  const servers = await Promise.all(["allowed", "set-up", "agent", "tests"].map((name) => httpServer(name)));
  const [allowed, ...refused] = servers;
  const [fromSetup, fromAgent, fromTests] = refused.map(({ url }) => `curl -sf --noproxy '' ${url}; true`);
  const files = { ".the-loop/harness-config.yaml": stringify({ commands: { setup: fromSetup, test: fromTests } }) };
  const config = { sandbox: { kind: "bubblewrap", network: "restricted", allowedDomains: [allowed.host] } };
  const rules = [{ write: { "hi.txt": "hello\n" }, run: `curl -s ${allowed.url}; ${fromAgent}` }];
  const { arm } = await stage({ files, config, rules });
  const item = await arm("Call out");

  expect(await item.settled()).toMatchObject({ currentNode: "review", report: "allowed" });
  expect(refused.flatMap(({ requests }) => requests)).toEqual([]);
  const events = await item.events("network.refused");
  expect(events[0]).toMatchObject({ host: "127.0.0.1", setting: "sandbox.allowedDomains" });
  expect([...new Set(events.map(({ entry }) => entry))]).toEqual(refused.map(({ host }) => host));
  await item.reply("Please try again.");
  await item.reply("Please try once more.");
  const advice = `adding ${refused[1].host} to sandbox.allowedDomains`;
  expect(item.turns().map(({ prompt }) => prompt.includes(advice))).toEqual([false, true, false]);
});
