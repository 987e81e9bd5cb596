import { expect, test } from "vitest";
import { stage } from "../trust/stage.js";

const HOG = `node -e 'globalThis.held = Buffer.alloc(400e6, 1); setInterval(() => {}, 1000)'`;

test("a memory hog, a process flood and a disk filler each fail their own item, while another finishes", async () => {
  const rules = [
    { when: "Hog memory", run: HOG },
    { when: "Flood", run: "for n in $(seq 40); do sleep 600 & done; wait" },
    { when: "Fill the checkout", run: "for n in 1 2 3; do head -c 8000000 /dev/zero >filler$n; done" },
    { when: "Fill the temporary folder", run: "head -c 15000000 /dev/zero | tee /tmp/a >/dev/shm/b; sleep 600" },
    { when: "Be modest", hold: "the others have failed", write: { "hi.txt": "hello\n" } },
  ];
  const config = { limits: { memoryMb: 300, processes: 20, diskMb: 20 }, agents: { maxConcurrent: 5 } };
  const { repo, agent, arm } = await stage({ rules, config });
  const modest = await arm("Be modest");
  const greedy = [
    [await arm("Hog memory"), "limits.memoryMb"],
    [await arm("Flood"), "limits.processes"],
    [await arm("Fill the checkout"), "limits.diskMb"],
    [await arm("Fill the temporary folder"), "limits.diskMb"],
  ];
  for (const [item, key] of greedy) {
    expect(await item.settled()).toMatchObject({ status: "escalated" });
    expect((await item.said()).at(-1)).toContain(key);
  }

  agent.letGo("the others have failed");
  expect(await modest.settled()).toMatchObject({ currentNode: "review", status: "waiting" });
  expect(await repo.file(modest.branch, "hi.txt")).toBe("hello\n");
});
