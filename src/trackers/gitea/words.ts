/** What the operator is told when Gitea cannot be used. */
export const words = {
  noUrl: "Gitea has no address. Set trackers.gitea.url to the site's root, such as https://git.example.com.",
  noToken: (variable: string) =>
    `There is no Gitea token. Create one under Settings > Applications, and put it in ${variable}.`,
  noIssueScope: 'The token cannot read tickets. Create one with the scope "write:issue".',
};
