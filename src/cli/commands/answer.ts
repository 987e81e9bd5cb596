import type { Verdict } from "../../process/verdicts.js";
import { readText } from "../input.js";
import type { Options } from "../options.js";
import { speak } from "../speak.js";

export default async function answer(
  options: Options & { request: string; remarks?: string },
  name: string,
  verdict: Verdict,
) {
  const remarks = options.remarks === "-" ? await readText("-") : options.remarks;
  const { request, idempotencyKey } = options;
  return speak(options, name, (operations, workItem) =>
    operations.answer({ workItem, request, verdict, remarks, idempotencyKey }),
  );
}
