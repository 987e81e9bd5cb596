import { withItem } from "../../connection.js";
import type { Options } from "../../options.js";
import { plain, printResult } from "../../output.js";

export default function context(options: Options, item: string): Promise<void> {
  return withItem(options, item, async ({ operations }, workItem) => {
    const result = await operations.context({ workItem });
    printResult(options, result, () => plain(result.context));
  });
}
