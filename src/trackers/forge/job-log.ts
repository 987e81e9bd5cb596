import { stripVTControlCharacters } from "node:util";

/** The end of a job's log, as plain text. What follows the last error is the runner tidying up, and would crowd out the cause. */
export function upToLastError(log: string): string {
  const error = log.lastIndexOf("##[error]");
  const end = error < 0 ? -1 : log.indexOf("\n", error);
  const tail = (end < 0 ? log : log.slice(0, end)).slice(-64_000);
  return stripVTControlCharacters(tail)
    .replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /gm, "")
    .trimEnd();
}
