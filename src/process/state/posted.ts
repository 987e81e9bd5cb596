/** What we keep up to date on the ticket. */
export interface Posted {
  label: string | null;
  /** The key of the post that confirms the phase selection, until the selection is on the branch too. */
  confirmationKey: number | null;
  /** The commit status that was last set: its commit, and what it said. */
  commitStatus?: string;
  /** `key` is that of the edit under way. */
  statusComment: { id: string | null; text: string; key: number | null };
}

export const newPosted = (): Posted => ({
  label: null,
  confirmationKey: null,
  statusComment: { id: null, text: "", key: null },
});
