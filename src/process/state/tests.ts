import type { TestEvidence } from "../evidence/facts.js";
import type { RunResult } from "../facts.js";

export interface TestedCommit extends RunResult, TestEvidence {
  commit: string;
  /** The digest of the files outside the spec folder. */
  code: string;
  /** Files outside the spec folder may have changed since. */
  outdated: boolean;
}

export interface TestsState {
  last: TestedCommit | null;
  /** A person resumed past tests that fail on the base too. */
  waived: boolean;
  /** The tests that failed on earlier commits of this walk. */
  failedEarlier: string[];
}

export const newTests = (): TestsState => ({ last: null, waived: false, failedEarlier: [] });
