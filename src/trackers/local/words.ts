/** What the operator is told when a repository on this machine cannot be used. */
export const words = {
  noGit: "git is not installed, or not on PATH. Install it first.",
  notRepository: (dir: string) =>
    `${dir} is not in a git repository. Name a folder that is, or make it one with \`git init\`.`,
  unknownRepository: (repo: string) => `There is no repository ${repo} on this machine.`,
  noBranch: (dir: string) => `${dir} has no branch checked out. Check out the branch to build on.`,
};
