import { withItem } from "../../connection.js";
import { reasonOf } from "../../input.js";
import { carry } from "../../live/carry.js";
import type { Options } from "../../options.js";
import { oneLine, paint, printResult } from "../../output.js";
import { SKIP_REFUSALS } from "../../words.js";

export default function skip(
  options: Options & { node: string[]; reason: string; actor?: string; at?: string },
  item: string,
) {
  const { node: nodes, actor, at: currentNode, idempotencyKey } = options;
  const request = { nodes, reason: reasonOf(options), actor, currentNode, idempotencyKey };
  return withItem(options, item, async (connection, workItem) => {
    const skips = await connection.operations.skip({ workItem, ...request });
    printResult(options, skips, () =>
      [
        ...skips.declared.map((node) => `${paint("yellow", "skipped")}  ${node}`),
        ...skips.rejected.map((no) => `${paint("red", "refused")}  ${oneLine(no.token)}: ${SKIP_REFUSALS[no.reason]}`),
      ].join("\n"),
    );
    return (await carry(connection, workItem)) || (skips.declared.length > 0 ? 0 : 1);
  });
}
