import { LoopError } from "../../errors.js";
import { withConnection } from "../connection.js";
import { filled, readText } from "../input.js";
import type { Options } from "../options.js";
import { printResult, say } from "../output.js";
import { howTo, words } from "../words.js";

export default async function create(options: Options & { body?: string; bodyFile?: string }, title: string) {
  filled(title, words.emptyTitle);
  if (options.body !== undefined && options.bodyFile !== undefined) {
    throw new LoopError("misuse", words.twoBodies);
  }
  const body = options.bodyFile === undefined ? options.body : await readText(options.bodyFile);
  await withConnection(options, async ({ operations, config }) => {
    const { ref, workItem } = await operations.create({
      dir: options.repo,
      title,
      body,
      idempotencyKey: options.idempotencyKey,
    });
    printResult(options, { ref, workItem }, () => ref);
    if (options.format === "text") say(howTo(ref, config).arm);
  });
}
