/** What the operator is told when GitLab cannot be used. */
export const words = {
  noToken: (variable: string) =>
    `There is no GitLab token. Create an access token with the scope "api", and put it in ${variable}.`,
  toReadTeams: "an account that can see the group",
  mayNotMerge: "my account may not merge it",
  lacks: {
    scope: (variable: string) => `The token in ${variable} can only read. Create one with the scope "api".`,
    mergeRequests: (repo: string) => `${repo} has merge requests switched off. Switch them on in its settings.`,
  },
};
