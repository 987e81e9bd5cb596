import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import { onTestFinished } from "vitest";
import { goodWork } from "../scenarios/forge/work.js";
import { theLoop } from "../support/daemon.js";
import { startGitHub } from "../support/github/index.js";
import { scratch } from "../support/scratch.js";
import { type Rule, scriptedAgent } from "../support/scripted-agent.js";

export const CONFIGURED = {
  "README.md": "# Shop\n",
  ".the-loop/harness-config.yaml": 'commands: { test: "! grep -rs broken src" }\n',
};

/** An item's spec folder, the file that its agent writes, and the thread on which it is discussed. */
export function namesOf(ref) {
  const [, number, pull] = /#(\d+)(?:\/pr-(\d+))?$/.exec(ref);
  const dir = `docs/specs/issue-${number}${pull ? `/pr-loops/pr-${pull}` : ""}`;
  return { dir, file: `src/greeting-${pull ?? number}.txt`, thread: Number(pull ?? number) };
}

async function notificationReceiver() {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { received, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** A home, a forge and an agent, set up alike for making a fixture and for opening it. No daemon runs yet. */
export async function deployment({ config: more = {}, env = {} } = {}) {
  const [forge, notifications] = [await startGitHub(), await notificationReceiver()];
  forge.setQuota(1_000_000);
  const box = scratch();
  const repo = await forge.createRepo({ files: CONFIGURED });
  const agent = scriptedAgent(box);
  const config = {
    repos: [repo.ref],
    trackers: forge.trackers,
    polling: { intervalSeconds: 1 },
    routing: { authorizedUsers: ["alice"] },
    notifications: { webhookUrlEnv: "NOTIFY_URL" },
    agents: { default: "scripted", define: { scripted: { command: agent.command } } },
    ...more,
  };
  const loop = theLoop(box, config, { env: { ...forge.env, NOTIFY_URL: notifications.url, ...env } });
  const rules: Rule[] = [{ unless: "the-loop-context", write: { "src/relayed.txt": "hello\n" } }, {}];

  /** What the agent does at a node of an item. Of the rules that match, the one given last is followed. */
  function atNode(ref, node, rule: Rule) {
    const { dir } = namesOf(ref);
    const where = dir.includes("pr-loops")
      ? { when: `folder: ${dir}\n` }
      : { when: `item: ${basename(dir)}\n`, unless: /folder: \S*pr-loops/ };
    rules.unshift({ ...where, when: [where.when, `\nnode: ${node}\n`], ...rule });
  }

  function worksWell(ref) {
    const { dir, file } = namesOf(ref);
    for (const [node, rule] of Object.entries(goodWork(dir, file))) atNode(ref, node, rule);
  }

  return {
    ...{ forge, box, repo, agent, loop, config, atNode, worksWell, notified: notifications.received },
    /** Hands the agent the rules given so far. */
    instruct: () => agent.follow(rules),
    /** Comments as an authorized person. */
    say: (ref, body) =>
      ref.startsWith("local:")
        ? loop.client.comment({ workItem: ref, body })
        : repo.alice.comment(namesOf(ref).thread, body),
  };
}
