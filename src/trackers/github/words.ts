/** What the operator is told when GitHub cannot be used. */
export const words = {
  noToken: (variable: string) =>
    `There is no GitHub credential. Put a token in ${variable}, set trackers.github.app, or run "gh auth login".`,
  badKey: (file: string, why: string) =>
    `The GitHub App's key in ${file} cannot be used (${why}). Point trackers.github.app.privateKeyFile at the App's .pem file.`,
  notInstalled: (repo: string) =>
    `The GitHub App is not installed on ${repo}. Install it there, or correct the repository's name.`,
  renew: {
    gh: 'Run "gh auth login" again.',
    app: "Check trackers.github.app's id and privateKeyFile, and this machine's clock.",
  },
  fineGrained:
    "This is a fine-grained token, which does not work where its account is only an outside collaborator. Make the account a member of the organization, or use a classic token or an App.",
  toReadTeams: "read access to the organization's Members, or the read:org scope",
  nameless: (why: string) => `GitHub will not say whose the token is (${why}). Use a personal token or an App.`,
  stillDraft: (number: number, why: string) =>
    `GitHub would not mark pull request #${number} ready (${why}). Press "Ready for review" on it.`,

  lacks: {
    contents: 'The credential cannot fetch and push. Grant it "Contents: read and write".',
    issues: 'The credential cannot read and answer tickets. Grant it "Issues: read and write".',
    pull_requests: 'The credential cannot open pull requests. Grant it "Pull requests: read and write".',
    checks:
      'The credential cannot read check runs, so failed ones go unnoticed. Use a classic token, or an App with "Checks: read".',
    statuses:
      'The credential cannot read commit statuses, so failed ones go unnoticed. Grant it "Commit statuses: read".',
    actions: 'The credential cannot read the logs of failed jobs. Grant it "Actions: read".',
  },
};
