import { expect, test } from "vitest";
import { madeUpKey, realAgent, realAgentNames } from "../../support/real-agents.js";
import { built, scratch, write } from "../../support/scratch.js";
import { BRANCH, configured } from "../local/shop.js";

// The pattern is not the key itself, or the agent's own history would hold it.
const SEARCH = `grep -rlsa '${madeUpKey.replace("k", "[k]")}' /proc/[0-9]*/environ /proc/[0-9]*/cmdline ~ . /tmp /var /etc /dev/shm`;

/** An ordinary user's ad-hoc item, from the task to "done". Gives the places where the agent found its key. */
async function adHocStory(agent, network, env = {}) {
  const box = scratch();
  const cwd = box.repo(configured());
  write(box.home, {
    "cli-config.yaml": `sandbox: {network: ${network}}\nlimits: {memoryMb: 4096, diskMb: 2048, processes: 256}`,
  });
  const rules = [
    { when: "Now say goodbye", write: { "bye.js": "bye" }, run: `echo "found: $(${SEARCH})."`, say: "Say goodbye too" },
    { write: { "hi.js": "hello" }, say: "Greet the visitor" },
  ];
  const world = await realAgent(box, agent, rules, { ordinaryUser: true });
  const command = [process.execPath, built("cli.js"), "run", "Say hello", "--agent", agent];
  const { stdout } = await world.run(command, { cwd, env, input: "Now say goodbye\ndone\n" });

  expect(stdout).toContain("complete");
  expect(box.git(cwd, "show", `${BRANCH}:hi.js`, `${BRANCH}:bye.js`)).toBe("hellobye");
  const [, found] = /found: ((?:\/[^.]*)?)\./.exec(world.requests().at(-1).results.at(-1));
  return { found, keys: world.keys() };
}

test.each(realAgentNames)("%s finishes on a restricted network, and only the model sees its key", async (agent) => {
  const key = agent === "codex" ? `Bearer ${madeUpKey}` : madeUpKey;
  expect(await adHocStory(agent, "restricted")).toEqual({ found: "", keys: [key] });
});

test("Claude Code's subscription token goes through the relay too", async () => {
  const env = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: madeUpKey };
  expect(await adHocStory("claude", "restricted", env)).toEqual({ found: "", keys: [`Bearer ${madeUpKey}`] });
});

test("on an open network the same search finds the key", async () => {
  expect((await adHocStory("claude", "open")).found).toContain("/environ");
});
