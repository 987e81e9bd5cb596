/** What people can answer. The SDK's types include this file, so it imports nothing. */
export const VERDICTS = [
  "approved",
  "changes-requested",
  "done",
  "more-work",
  "selected",
  "defined",
  "answered",
] as const;
export type Verdict = (typeof VERDICTS)[number];
