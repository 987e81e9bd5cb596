import { withItem } from "../connection.js";
import type { Options } from "../options.js";
import { printResult } from "../output.js";
import { commentText, itemJson, summaryText } from "../show/item.js";
import { readable } from "../show/markdown.js";
import { widthFor } from "../show/wrap.js";

export default function show(options: Options, name: string): Promise<void> {
  return withItem(options, name, async ({ operations }, workItem) => {
    const item = await operations.show({ workItem });
    const comments = item.comments.map(({ id, author, body, own, at }) => ({ id, author, body, own, at }));
    const width = widthFor(process.stdout);
    printResult(
      options,
      { ...itemJson(item), request: item.request, verdicts: item.verdicts, evidence: item.evidence, comments },
      () =>
        [summaryText(item), readable(item.body, width), ...comments.map((comment) => commentText(comment, width))]
          .filter(Boolean)
          .join("\n\n"),
    );
  });
}
