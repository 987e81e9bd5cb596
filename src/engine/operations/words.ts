import { kindIn, pullsOf } from "../../source-kinds.js";

/** What the operations say to people. */
export const words = {
  notWatched: (repo: string) =>
    `${repo} is not watched, so nobody's answer there would be read. Add it to repos in the operator's config.`,
  readByAdvance: (repo: string) =>
    `warning: ${repo} is not in repos, so answers there are read only by \`the-loop graph advance\`.`,
  ambiguous: (refs: string[]) => `That number is both ${refs.join(" and ")}. Give the whole ref.`,
  diskFull: "The disk that holds the-loop's home is full. Free some space, or comment `the-loop cleanup` on an item.",
  notAnItem: (text: string) =>
    `"${text}" names no work item. Give a ref such as github:owner/repo#12, a ticket's URL or, inside its repository, its number.`,
  unknownItem: (ref: string) =>
    pullsOf(ref) && kindIn(ref) !== "local"
      ? `There is no work item ${ref}: nobody has armed its ticket. \`the-loop status\` lists the repositories that are watched.`
      : `There is no work item ${ref}. \`the-loop list\` shows those there are, and \`the-loop new\` files a local one.`,
  emptyTitle: "A ticket needs a title.",
  emptyComment: "The comment is empty.",
  tooLong: (what: string) => `The ${what} is over the 256 KB limit. Shorten it.`,
  emptyReason: "A reason is needed: it goes on the ticket and into the record.",
  escalated: (why: string) => `${why} The item is escalated until a claim passes or a person resumes it.`,
  noPaths: "Name at least one protected file.",
  notAFile: (path: string) => `${path} does not name one file. Give its path from the repository's root, with no glob.`,
  neverAllowed: (path: string) => `${path} is the-loop's own, and no agent may change it. Change it yourself.`,
  notProtected: (path: string) =>
    `${path} is not in protectedPaths, so the agent may change it already. Check its spelling.`,
  dropped: (repo: string, count: number) =>
    `${repo} is not in repos, so nothing is read there, and ${count === 1 ? "an item is" : `${count} items are`} still under way in it. Add it again, or stop ${count === 1 ? "that item" : "them"}: \`the-loop comment <item> "the-loop stop"\`.`,
  noNodes: "Name at least one node or skip set.",
  notPlaced: (ref: string) => `${ref} has not been started, so there is nothing to check.`,
  closing: "the-loop is shutting down. Nothing was lost: the item goes on when it is next carried.",

  notVisible: (ref: string) => `There is no work item ${ref} in the repositories that you can read.`,
  needsToken: "This works on the daemon's own disk, so it needs the API token.",
  needsOperator: "Only the people in service.operators may do this.",
  needsAuthorized: (login: string) => `${login} is not in routing.authorizedUsers, and so can look but not answer.`,
  unknownCommit: (ref: string, commit: string) =>
    `${ref} has no commit ${commit}. Give its \`commit\`, or the \`from\`, \`to\` or \`lastReviewed\` of its changes.`,
  noChecklist: (ref: string) => `${ref} is not waiting for its phases to be chosen.`,
  onPullRequest: "Discuss the work on its pull request, not on the ticket.",
};
