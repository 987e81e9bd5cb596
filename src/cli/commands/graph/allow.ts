import { withItem } from "../../connection.js";
import { reasonOf } from "../../input.js";
import { carry } from "../../live/carry.js";
import type { Options } from "../../options.js";
import { oneLine, paint, printResult } from "../../output.js";

export default function allow(options: Options & { path: string[]; reason: string; actor?: string }, item: string) {
  const request = { paths: options.path, reason: reasonOf(options), actor: options.actor };
  return withItem(options, item, async (connection, workItem) => {
    const result = await connection.operations.allow({ workItem, ...request });
    printResult(options, result, () =>
      result.allowed.map((path) => `${paint("yellow", "allowed")}  ${oneLine(path)}`).join("\n"),
    );
    return carry(connection, workItem);
  });
}
