import { afterAll, beforeAll, vi } from "vitest";
import { itemPaths } from "../../../src/workspace/layout.js";
import { theLoop } from "../../support/daemon.js";
import { startGitHub } from "../../support/github/index.js";
import { scratch } from "../../support/scratch.js";
import { type Rule, scriptedAgent } from "../../support/scripted-agent.js";
import { goodWork } from "./work.js";

export const OWN = "<!-- the-loop:agent-comment -->";
export const GOAL = "Goal: greet the customer\nSuccess criteria:\n- a greeting is shown";

const SHOP = {
  "README.md": "# Shop\n",
  ".the-loop/harness-config.yaml": 'commands: { test: "! grep -rs broken src" }\n',
};

/** A forge with one repository, and the real daemon on it with a scripted agent. Tests work on tickets of their own. */
async function openStage({
  startForge = startGitHub,
  repo: layout = {},
  settings = (_stage) => ({}),
  patience = 200_000,
} = {}) {
  const forge = await startForge({ keep: true });
  forge.setQuota?.(1_000_000);
  const box = scratch({ keep: true });
  const repo = await forge.createRepo({ files: SHOP, ...layout });
  const agent = scriptedAgent(box, []);
  const { env = forge.env, ...config } = await settings({ forge, box, repo, agent });
  const loop = theLoop(
    box,
    {
      repos: [repo.ref],
      trackers: forge.trackers,
      polling: { intervalSeconds: 0.25 },
      routing: { authorizedUsers: ["alice"] },
      agents: { default: "scripted", define: { scripted: { command: agent.command } }, maxConcurrent: 8 },
      ...config,
    },
    { env, keep: true },
  );
  const rules: Rule[] = [];
  const items = [];

  /** `pull` makes it the inner loop of that pull request. With `project`, the ticket is there and not in `repo`. */
  function item(number, pull?, project?) {
    const id = `${project?.name ?? "issue"}-${number}`;
    const ref = `${project ? `${project.ref}-` : `${repo.ref}#`}${number}${pull ? `/pr-${pull}` : ""}`;
    const dir = `docs/specs/${id}${pull ? `/pr-loops/pr-${pull}` : ""}`;
    const file = `src/greeting-${pull ?? number}.txt`;
    const home = pull ?? number;
    const { checkout } = itemPaths(box.home, ref);
    const show = () => loop.client.show({ workItem: ref });
    const events = async (type) => (await loop.client.events({ workItem: ref })).filter((event) => event.type === type);
    const ours = async (thread = home) => (await repo.comments(thread)).filter(({ body }) => body.startsWith(OWN));
    const posted = async (text, thread?) => (await ours(thread)).filter(({ body }) => body.includes(text));

    /** Waits for `probe`. A timeout says where the item stood. */
    async function until(probe, interval = 100) {
      try {
        const holds = async () => (await probe()) || Promise.reject(new Error("It does not hold yet"));
        return await vi.waitFor(holds, { timeout: patience, interval });
      } catch (cause) {
        const { status, currentNode, activity, asks, settled, comments } = await show().catch(() => ({}));
        const stood = JSON.stringify({ status, currentNode, activity, asks, settled, last: comments?.at(-1)?.body });
        throw new Error(`${ref} stayed at ${stood}\nwaiting for ${probe}`, { cause });
      }
    }
    const rests = (holds) => until(() => show().then((now) => now.settled && holds(now) && now));

    const self = {
      ...{ number, ref, dir, file, checkout, show, events, ours, posted, until, home },
      branch: `the-loop/${id}`,
      say: (body, login = "alice") => repo.as(login).comment(home, body),
      /** What the agent does at `node`. Of the rules that match, the one given last is followed. */
      on(node, { when = [], ...actions }: Rule) {
        const where = [`item: ${id}\n`, pull ? `folder: ${dir}\n` : /^(?!.*folder: \S*pr-loops)/s];
        rules.unshift({ when: [...where, `\nnode: ${node}\n`, ...[when].flat()], ...actions });
        agent.follow(rules);
      },
      prompts: (node = "") =>
        agent
          .turns()
          .filter(({ cwd, prompt }) => cwd === checkout && prompt.includes(`\nnode: ${node}`))
          .map(({ prompt }) => prompt),
      /** Once it has come to wait at `node` that many times, and all its output has landed. */
      async waitsAt(node, times = 1) {
        await until(async () => (await events("graph.parked")).filter((event) => event.node === node).length >= times);
        return rests((now) => now.status === "waiting" && now.currentNode === node);
      },
      becomes: (status, node?) => rests((now) => now.status === status && (!node || now.currentNode === node)),
      told: (text, thread?) => until(async () => (await posted(text, thread)).at(-1)),
      status: async () => (await posted("<!-- the-loop:status -->")).map(({ body }) => body).join(),
      pulls: async () => (await repo.pulls()).filter(({ branch }) => branch === self.branch),
      pull: async () => (await self.pulls()).at(-1),
    };
    for (const [node, rule] of Object.entries(goodWork(dir, file))) self.on(node, rule);
    items.push(self);
    return self;
  }

  /** A stranger opens it. */
  const ticket = async (title = "Greet the customer", body = "The shop should say hello.") =>
    item(await repo.mallory.openIssue(title, body));

  const started = await loop.start();
  return {
    ...{ forge, box, repo, agent, loop, started, item, ticket },

    /** An ad-hoc item at its review, and its pull request. */
    async inReview() {
      const it = await ticket();
      await it.say("the-loop do");
      await it.waitsAt("review");
      return [it, await it.pull()];
    },

    /** Comments are read in order, so once a new one is answered, all before it have been read. */
    async caughtUp() {
      const probe = await ticket("Is anybody there?");
      await probe.say("the-loop pause");
      await probe.told("changed nothing");
    },

    async close() {
      await loop.close();
      box.remove();
      await forge.stop();
    },
  };
}

/** One stage for the tests of a file or a `describe`. */
export function sharedStage(options?) {
  const stage = {} as Awaited<ReturnType<typeof openStage>>;
  beforeAll(async () => void Object.assign(stage, await openStage(options)));
  afterAll(() => stage.close?.());
  return stage;
}

/** A stage for one test, given its context. */
export async function ownStage({ onTestFinished }, options?) {
  const stage = await openStage(options);
  onTestFinished(stage.close);
  return stage;
}
