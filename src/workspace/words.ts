const SEE_DOCTOR = "`the-loop doctor` checks it.";

export const words = {
  noGit: "git is not installed, or not on PATH. Install git 2.38 or later.",
  gitFailed: (command: string, said: string) => `git ${command} failed: ${said}`,
  noObject: (oid: string) => `The mirror does not hold ${oid}. If it was deleted, stop the item and arm it again.`,
  tooLarge: (path: string) => `${path} is over 5 MB, the limit for a file that the-loop reads. Shorten or split it.`,
  outside: (path: string) =>
    `${path} is not a place inside the repository. Check the path, and any symbolic link on the way to it.`,
  patchCut: "\n[The diff is cut here, at 1 MB.]\n",
  mergeMessage: (commit: string) => `chore: merge commit ${commit.slice(0, 12)}`,
  cannotSign: (said: string) =>
    `git could not sign the commit: ${said}\nMake the key in \`user.signingkey\` usable with no prompt, or turn \`commit.gpgsign\` off.`,
  notRepository: (path: string) => `${path} is not a git repository with a commit in it. Run \`git init\` and commit.`,
  badRef: (ref: string) => `${JSON.stringify(ref)} is not a valid name for a git ref.`,
  unreachable: (url: string, said: string) => `${url} cannot be reached: ${said}`,
  denied: (url: string, said: string) =>
    `${url} refused access: ${said}\nUse a token that may read and write the repository's contents. ${SEE_DOCTOR}`,
  notFound: (url: string, said: string) =>
    `No repository was found at ${url}: ${said}\nCheck its name, and that the token may see it. ${SEE_DOCTOR}`,
  folderGone: (path: string) =>
    `The repository is no longer at ${path}. If it was moved, move it back, or make that path a symbolic link to its new place.`,
  partialClone: (path: string, remote: string) =>
    `${path} is a partial (blobless) clone, and lacks files of its own history that the-loop must copy. Complete it there with \`git config --unset remote.${remote}.partialclonefilter && git fetch --refetch ${remote}\`.`,
  sha256: (url: string) => `${url} names its objects by SHA-256, and the-loop works only with SHA-1 repositories.`,
  branchInTheWay: (branch: string, other: string | undefined) =>
    `The branch ${branch} cannot be made while ${other ? `the branch ${other}` : "a branch named like its first part"} exists, since git takes each / in a name for a folder. Rename that branch.`,
  redirected: (url: string) =>
    `${url} redirects elsewhere, and the token is not sent after it. Put the repository's present name and address in the config.`,
  untrusted: (url: string, said: string) =>
    `The certificate of ${url} is not trusted: ${said}\nName its authority in git's \`http.sslCAInfo\`.`,
  rejected: (branch: string, said: string) =>
    `The push to ${branch} was rejected: ${said}\nLet the-loop's account push to that branch, or change the rule that forbids it.`,
  workflowRejected: (branch: string, said: string) =>
    `The push to ${branch} was rejected: ${said}\nGrant the credential "Workflows" (the workflow scope), which it needs to push a workflow file that no other branch has.`,
  forkGone: (branch: string) => `The fork that held ${branch} is gone, so there is nowhere to push.`,
  submodule: (path: string, cause: string) => `The submodule ${path} could not be fetched. ${cause}`,
  submoduleUrl: (url: string) => `Its address, ${url}, is not a web address. Change it in .gitmodules.`,
  undeclaredSubmodule: "Its URL is not in .gitmodules on the default branch. Add it there first.",
  noLfs:
    "This repository uses Git LFS, and `git-lfs` is not installed. Install it, such as with `sudo apt install git-lfs`.",
  checkoutFailed: (said: string) => `git failed in the item's checkout: ${said}`,
  workTooLarge: (megabytes: number) =>
    `The work in the checkout is over ${megabytes} MB. Use \`the-loop attach\` to delete or ignore the large files.`,
  startCut: "[The start of the output is cut.]\n",
  outputCut: "\n[The rest of the output was not kept.]\n",
  overran: (minutes: number) => `Stopped: it took longer than ${minutes} minute${minutes === 1 ? "" : "s"}.`,
};
