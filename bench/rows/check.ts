import { join } from "node:path";
import { repoConfigText } from "../../src/config/adopt.js";
import { built, scratch, write } from "../../test/support/scratch.js";
import { specFolder } from "../artifacts.js";
import { interleaved, median, timeOf, timeOfNode, within } from "../measure.js";

export default async function check() {
  const box = scratch();
  function checking(items: number, bytes: number, which: string) {
    const dir = join(box.root, `items-${items}`);
    write(dir, { ".the-loop/harness-config.yaml": repoConfigText({ setup: null, test: "npm test" }) });
    for (let number = 1; number <= items; number++) write(dir, specFolder(number, bytes / items));
    return () => timeOf([process.execPath, built("cli.js"), "check", which, "--recompute"], dir);
  }
  const medians = async (rounds, ...probes) => (await interleaved(rounds, ...probes)).map(median);

  const [one, node] = await medians(31, checking(1, 80e3, "1"), timeOfNode);
  const hundredItems = checking(100, 5e6, "--all");
  const [hundred, nodeAgain] = await medians(9, hundredItems, timeOfNode);
  const [thousand, hundredAgain] = await medians(3, checking(1000, 50e6, "--all"), hundredItems);
  return [
    within(6, "`check --recompute`: one item, 80 KB", one, "Node", node),
    within(26, "`check --all --recompute`: 100 items, 5 MB", hundred, "Node", nodeAgain),
    within(10, "The same: 1,000 items, 50 MB", thousand, "100 items", hundredAgain),
  ];
}
