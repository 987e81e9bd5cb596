import { withItem } from "../../connection.js";
import type { Options } from "../../options.js";
import { printResult } from "../../output.js";
import { progressText, summaryText } from "../../show/item.js";

export default function status(options: Options, name: string): Promise<void> {
  return withItem(options, name, async ({ operations }, ref) => {
    const item = await operations.show({ workItem: ref });
    const { workItem, loop, currentNode, status } = item;
    const nodes = item.progress.map(({ node, state, note }) => ({ node, state, note }));
    printResult(options, { ref, workItem, loop, currentNode, status, nodes }, () =>
      `${summaryText(item)}\n\n${progressText(item)}`.trimEnd(),
    );
  });
}
