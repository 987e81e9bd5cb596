import { cut, redact } from "../../reading/inert.js";
import { readResultBlock } from "../../reading/result-block.js";

const MOST_FINDINGS = 100;

/** An agent's last message, as its report and what its result block says, with no secret in either. */
export function readMessage(message: string, secrets: readonly string[]) {
  const reading = readResultBlock(message);
  const safe = (text: string, longest: number) => cut(redact(text, secrets), longest);
  const findings = reading.result?.findings
    ?.toSorted((a, b) => Number(b.severity === "blocker") - Number(a.severity === "blocker"))
    .slice(0, MOST_FINDINGS)
    .map((it) => ({ ...it, file: it.file && safe(it.file, 1000), text: safe(it.text, 4000) }));
  return {
    report: safe(reading.report, 60_000),
    findings,
    problem: reading.result ? null : safe(reading.problem, 2000),
  };
}
