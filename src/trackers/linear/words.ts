/** What the operator is told when Linear cannot be used. */
export const words = {
  noKey: (variable: string) =>
    `There is no Linear API key. Create one under Settings, Security & access, with the permissions Read and Write, and put it in ${variable}.`,
  noTeam: (key: string) =>
    `Linear has no team with the key ${key}. Check that the name is right, and that the API key may see the team.`,
};
