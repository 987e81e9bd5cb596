import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { theLoop } from "../../test/support/daemon.js";
import { scratch, until } from "../../test/support/scratch.js";
import { scriptedAgent } from "../../test/support/scripted-agent.js";
import { interleaved, median, timeOfNode, within } from "../measure.js";
import { shop } from "../stage.js";

const PATIENCE_MS = 600_000;
const ARTIFACT = "docs/specs/issue-1/requirements.md";
/** Writes a little under 5 MB of lists that are ten deep. */
const WRITE_ARTIFACT = `mkdir -p docs/specs/issue-1; {
  printf -- '---\\nstatus: approved\\n---\\n## Security considerations\\n\\nNone.\\n\\n## Requirements\\n\\n'
  yes -- '- - - - - - - - - - a requirement' | head -c 5000000; } >${ARTIFACT}`;

/** The shop among 100,000 files in 5,000 folders, written straight into git. */
function hugeRepository(box) {
  const dir = box.repo({ ...shop, ".the-loop/harness-config.yaml": "commands: { test: ls }\n" }, "huge");
  const files = Array.from(
    { length: 100_000 },
    (_, n) => `M 644 inline lib/${n % 50}/${n % 5000}/price-${n}.js\ndata <<END\nexport const price = ${n};\nEND\n`,
  );
  const head = "commit refs/heads/main\ncommitter a <a@example.com> 0 +0000\ndata 0\nfrom refs/heads/main^0\n";
  execFileSync("git", ["fast-import", "--quiet"], { cwd: dir, env: box.env, input: head + files.join("") });
  return dir;
}

/** The longest pause of a new daemon while an item takes each comment in turn and reaches `node`. */
async function worstPause(makeRepository, rules, comments: string[], node: string) {
  const box = scratch({ keep: true });
  process.on("exit", box.remove);
  const dir = makeRepository(box);
  const agents = { default: "scripted", define: { scripted: { command: scriptedAgent(box, rules).command } } };
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(resolve("bench/pause-meter.cjs"))}` };
  const loop = theLoop(box, { agents, sandbox: { kind: "bubblewrap" } }, { env });
  const { pid } = await loop.start();
  const file = join(box.home, "pause-ms");
  async function sinceLast() {
    rmSync(file, { force: true });
    process.kill(pid, "SIGUSR2");
    return until(() => Number(readFileSync(file, "utf8")));
  }

  const { ref } = await loop.client.create({ dir, title: "Change a price", body: "" });
  await loop.client.show({ workItem: ref });
  await sinceLast();
  for (const body of comments) {
    await loop.client.comment({ workItem: ref, body });
    await loop.reaches(ref, ({ settled }) => settled, PATIENCE_MS);
  }
  const pause = await sinceLast();
  await loop.reaches(ref, ({ currentNode, status }) => currentNode === node && status === "waiting", 1000);
  await loop.stop();
  const [times] = await interleaved(21, timeOfNode);
  return [pause, "Node", median(times)] as const;
}

export default async function pause() {
  const edit = [{ run: "date +%N >>lib/0/0/price-0.js" }];
  const huge = await worstPause(hugeRepository, edit, ["the-loop do", "Once more, please."], "review");
  const comments = ["the-loop start", "- [ ] brainstorming\n\nthe-loop execute"];
  const long = await worstPause((box) => box.repo(shop), [{ run: WRITE_ARTIFACT }], comments, "requirements-approval");
  return [
    within(4, "The daemon's worst pause: turns among 100,000 files", ...huge),
    within(4, "The daemon's worst pause: a 5 MB artifact of nested lists", ...long),
  ];
}
