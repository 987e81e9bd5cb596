import type { Dropped } from "../evidence/facts.js";

/** What the last request must tell of the work, besides its tests and reviews. */
export interface EvidenceState {
  /** The agent's changes that no commit holds. */
  dropped: Dropped[];
  /** Whether the branch differs from its base outside the spec folder. Null until the last gate has looked at the current code. */
  hasCode: boolean | null;
  /** By the commands of a repository's check: the digest of the code on which they last passed. */
  checkedOn: Record<string, string>;
}

export const newEvidence = (): EvidenceState => ({ dropped: [], hasCode: null, checkedOn: {} });
