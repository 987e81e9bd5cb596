/** What the operator is told when Gitea cannot be used. */
export const words = {
  noUrl: "Gitea has no address. Set trackers.gitea.url to the site's root, such as https://git.example.com.",
  noToken: (variable: string) =>
    `There is no Gitea token. Create one under Settings > Applications, and put it in ${variable}.`,
  toReadTeams: "the read:organization scope, and its account a place in the team or among the organization's owners",
  noIssueScope: 'The token cannot read tickets. Create one with the scope "write:issue".',
};
