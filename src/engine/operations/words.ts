/** What the operations say about who may do what, and about the work under review. */
export const words = {
  notVisible: (ref: string) => `There is no work item ${ref} in the repositories that you can read.`,
  needsToken: "This works on the daemon's own disk, so it needs the API token.",
  needsOperator: "Only the people in service.operators may do this.",
  needsAuthorized: (login: string) => `${login} is not in routing.authorizedUsers, and so can look but not answer.`,
  noChecklist: (ref: string) => `${ref} is not waiting for its phases to be chosen.`,
  onPullRequest: "Discuss the work on its pull request, not on the ticket.",
};
