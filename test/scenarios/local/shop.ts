import { afterAll, beforeAll } from "vitest";
import { stringify } from "yaml";
import { theLoop } from "../../support/daemon.js";
import { scratch } from "../../support/scratch.js";
import { scriptedAgent } from "../../support/scripted-agent.js";

export const BRANCH = "the-loop/issue-1";
export const CONFIG = ".the-loop/harness-config.yaml";

/** Tests that fail while a file at the top holds "BUG". */
const TEST = "! grep -s BUG *.js";
export const configured = (more = {}) => ({ [CONFIG]: stringify({ commands: { test: TEST }, ...more }) });

/** One daemon and one scripted agent for a whole file. Each ticket is filed in a repository of its own. */
export function shop(config = {}) {
  let box;
  let agent;
  let loop;
  let repos = 0;

  beforeAll(async () => {
    box = scratch({ keep: true });
    agent = scriptedAgent(box);
    const define = { scripted: { command: agent.command } };
    const usual = { agents: { default: "scripted", define } };
    loop = theLoop(box, { ...usual, ...(typeof config === "function" ? config(usual) : config) }, { keep: true });
    await loop.start();
  });
  afterAll(async () => {
    await loop.close();
    box.remove();
  });

  return async function file(rules, files = configured(), prepare = (_dir, _box) => {}) {
    const dir = box.repo({ "README.md": "# Shop\n", ...files }, `shop-${++repos}`);
    prepare(dir, box);
    agent.follow(rules, { load: undefined });
    const earlier = agent.turns().length;
    const { ref } = await loop.client.create({ dir, title: "Add a greeting", body: "Say hello." });
    const git = (...args) => box.git(dir, ...args);
    const comment = (body) => loop.client.comment({ workItem: ref, body });
    return {
      ...{ box, agent, loop, dir, ref, git, comment },
      /** Comments, and gives the item once it needs a person or has ended. */
      say: (body) => comment(body).then(() => loop.settled(ref)),
      run: (...args) => loop.cli(args, { cwd: dir }),
      json: (...args) => loop.json(args, { cwd: dir }),
      turns: () => agent.turns().slice(earlier),
      events: async (type) => (await loop.client.events({ workItem: ref })).filter((event) => event.type === type),
      onBranch: (path) => git("show", `${BRANCH}:${path}`),
      branchFiles: () => git("ls-tree", "-r", "--name-only", BRANCH).split("\n"),
    };
  };
}

export const lastWords = (item) => item.comments.at(-1).body;
export const stands = (item) => `${item.status} at ${item.currentNode}`;
