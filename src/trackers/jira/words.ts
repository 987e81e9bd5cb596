/** What the operator is told when Jira cannot be used. */
export const words = {
  noToken: (variable: string) =>
    `There is no Jira token. Create an API token at https://id.atlassian.com/manage-profile/security/api-tokens, and put it in ${variable}.`,
  noEmail: (variable: string) => `Jira needs the e-mail address of the token's account. Put it in ${variable}.`,
  checkEmail: (variable: string) =>
    `${variable} must hold its account's e-mail address, and a token with scopes needs trackers.jira.apiUrl.`,
  lacksPermission: (account: string, permission: string) =>
    `${account} lacks the permission "${permission}". Grant it in the project's settings.`,
  cannotSeePeople: (account: string) =>
    `${account} may not look people up. Grant it the global permission "Browse users and groups", and give a token with scopes read:jira-user.`,
  noIssueType: (type: string, known: string[]) =>
    `There is no issue type "${type}" to file a ticket as. Set the project's issueType to one of: ${known.join(", ")}.`,
};
