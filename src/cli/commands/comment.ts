import { filled, readText } from "../input.js";
import type { Options } from "../options.js";
import { speak } from "../speak.js";
import { words } from "../words.js";

export default async function comment(options: Options & { remark?: boolean }, name: string, text: string) {
  const body = filled(text === "-" ? await readText("-") : text, words.emptyComment);
  const { remark, idempotencyKey } = options;
  return speak(options, name, (operations, workItem) => operations.comment({ workItem, body, remark, idempotencyKey }));
}
