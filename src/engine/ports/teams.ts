/** A forge's named groups of people. */
export interface Teams {
  /** The logins in `org/team`. Throws `LoopError`, with the fix, if it is unknown or the credential may not read it. */
  members(team: string): Promise<string[]>;
  /** Where the forge looks for a CODEOWNERS file, in order, and whether a pattern there may be a regular expression. */
  codeOwners: { paths: string[]; hasRegex: boolean };
}
