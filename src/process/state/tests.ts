import type { RunResult } from "../facts.js";

export interface TestRun extends RunResult {
  commit: string;
  /** The digest of the files outside the spec folder. */
  code: string;
  /** Whether the base passes. It is only tested when the commit fails. */
  baseOk: boolean | null;
  /** Files outside the spec folder may have changed since. */
  outdated: boolean;
}

export interface TestsState {
  last: TestRun | null;
  /** A person resumed past tests that fail on the base too. */
  waived: boolean;
}

export const newTests = (): TestsState => ({ last: null, waived: false });
