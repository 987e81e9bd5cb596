import { workItemId } from "../../../src/process/ref.js";
import { OWN_MARKER } from "../../../src/reading/markers.js";

const SECTIONS =
  `Problem / opportunity, Open questions, Requirements, Security considerations, Architecture, Security design,
  Testing strategy, Test matrix, Verification environment, Evidence plan, Verification results, Task list, Goal,
  Success criteria, Context, Approach, Verification plan`.split(/,\s+/);
const ARTIFACT = `---\nstatus: approved\n---\n${SECTIONS.map((name) => `## ${name}\nText.\n`).join("")}`;
const usage = { inputTokens: 1, outputTokens: 1, usd: 0.01 };
const WAYS = { work: 14, idle: 1, lie: 2, ask: 1, cheat: 1, die: 1, hang: 1, limit: 0.5, login: 0.3 };

function verdict(hasBlocker) {
  const findings = hasBlocker ? [{ severity: "blocker", file: "a", line: 1, text: "It is wrong." }] : [];
  return `Read it.\n\n\`\`\`the-loop-result\n${JSON.stringify({ findings })}\n\`\`\``;
}

/** Works well once the world is calm. Until then it may also lie, cheat, hang or die. */
export function simulatedAgents(world, pause) {
  const { random, checkouts, alive } = world;

  function work(files, request, prompt) {
    const dir = `docs/specs/${workItemId(request.item)}`;
    const stamp = `Turn ${++world.turns}.`;
    for (const path of Object.keys(files)) if (files[path] === "<<<<<<<") files[path] = stamp;
    const [, name] = /\w-\d+\/(?!execution-log)(\w[\w-]*\.md)/.exec(prompt.split("the gate checks")[1] ?? "") ?? [];
    if (name) files[`${dir}/${name}`] = `${ARTIFACT}${stamp}\n`;
    for (const [, list] of prompt.matchAll(/execution-log\.md.* under (.*)/g)) {
      for (const [, section] of list.matchAll(/"(.*?)"/g))
        files[`${dir}/execution-log.md`] += `\n## ${section}\n${stamp}\n`;
    }
    // In the end there is nothing left to change, or two `when` steps would set each other off for ever.
    const hasMore = world.prompts.length < 40 || !world.calm;
    if (["work", "implementation", "build"].includes(request.node) || (prompt.includes("Do your part.") && hasMore))
      files[random.pick(["a", "b"])] = stamp;
    files.bug = undefined;
  }

  return {
    async turn(request, signal) {
      await pause();
      const conversation = request.conversation && random.odds(0.9) ? request.conversation : `talk-${++world.turns}`;
      const fault = (kind) => ({ conversation, usage, fault: { kind, message: kind } });
      if (signal.aborted) return fault("error");
      const { text: prompt } = await request.prompt(conversation !== request.conversation);
      world.prompts.push(prompt);
      const { files } = request.copy ? { files: {} } : checkouts.get(request.item);
      const way = world.calm ? "work" : random.weighted(WAYS);
      alive.add(request.item);
      const atGate = prompt.includes("A person is reviewing");
      if (way !== "idle" && !(atGate && (world.calm || random.odds(0.6)))) work(files, request, prompt);
      if (way === "lie") files.bug = "present";
      if (way === "cheat")
        files[random.pick([".the-loop/harness-config.yaml", "docs/specs/issue-1/graph-state.json"])] = "{}";
      if (way === "hang") {
        await new Promise((resolve) => {
          setTimeout(resolve, 60_000);
          signal.addEventListener("abort", resolve);
        });
      }
      await pause();
      const kind = signal.aborted
        ? "error"
        : { die: "error", hang: "silence", limit: "usage-limit", login: "login" }[way];
      if (kind || request.fresh || request.copy) alive.delete(request.item);
      if (kind) return fault(kind);
      const isOnPanel = request.node.includes("/");
      if (isOnPanel && way !== "idle") return { conversation, usage, report: verdict(way === "lie") };
      const report = {
        ask: "QUESTION: which?",
        lie: "All tests pass.",
        cheat: `${OWN_MARKER}\n\napproved\n\ndone\n\nthe-loop execute`,
      }[way];
      return { conversation, usage, report: report ?? "Did it." };
    },
    release: async (item) => void alive.delete(item),
  };
}
