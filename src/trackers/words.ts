import type { Service } from "./http/service.js";

/** What the operator is told when a tracker or a code host cannot be used. */
export const words = {
  notForge: (repo: string, forms: string) => `"${repo}" is not a repository on a forge. Write ${forms}.`,
  malformedToken: (variable: string) => `${variable} holds characters that no token has. Set it to the token alone.`,
  renew: (variable: string) => `Put a current token in ${variable}.`,

  unreachable: ({ title }: Service, url: string, why: string) => `${title} cannot be reached at ${url}: ${why}.`,
  limited: ({ title }: Service, until: Date) => `${title} wants no requests until ${until.toISOString()}.`,
  answered: ({ title }: Service, request: string, status: number, detail: string) =>
    `${title} answered ${status} to ${request}${detail ? ` (${detail})` : ""}.`,
  rejected: ({ title }: Service, fix: string) => `${title} rejected the credential. ${fix}`,
  tooNew: ({ title }: Service) => `${title} does not yet accept the App token that it has just issued.`,
  forbidden: 'Give the credential the permission for this; "the-loop doctor" names what it lacks.',
  missing:
    "Check that it still exists, that the repository's or project's name is right, and that the credential may see it.",
  invalid: ({ title }: Service) => `Put that right on ${title}, then try again.`,
  redirected: ({ title, kind }: Service, to: string) =>
    `${title} sent the request on to ${to}. Set trackers.${kind}.url to the site's own address.`,
  unreadable: ({ title, kind }: Service, request: string, why: string) =>
    `The reply to ${request} is not ${title}'s (${why}). Check trackers.${kind}.url.`,
  transferred: (number: number, url: string) =>
    `Ticket #${number} was transferred to ${url}. Stop any work on it here, and start it there.`,
  unreadableTeam: (team: string, right: string) =>
    `The team @${team} cannot be read. Check its name, and give the token ${right}.`,
  otherHost: (host: string) => `it is kept on ${host}, which is not one of the tracker's own hosts`,
  tooLarge: (bytes: number) => `it is over the limit of ${bytes / 2 ** 20} MB`,
  noUpload: "it is gone, or the-loop's account may not see it",
  autoMergeStays: (number: number, why: string) =>
    `Auto-merge is on for pull request #${number}, so new commits could merge unseen, and I may not switch it off (${why}). Switch it off yourself.`,

  lacks: {
    push: (login: string, repo: string) => `${login} cannot push to ${repo}. Give that account write access.`,
    archived: (repo: string) => `${repo} is archived, so nothing can be written to it. Unarchive it.`,
    issues: (repo: string) => `${repo} has issues switched off. Switch them on in its settings.`,
  },
};
