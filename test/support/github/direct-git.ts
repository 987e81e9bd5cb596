import { commitInto } from "../forge/bare-repository.js";
import { pushed } from "./git.js";

/** The people in a test commit straight into the stand-in's repositories. */
export function directGit(world, login) {
  const repoAt = (url) => world.findRepo(url.slice(world.site.length + 1, -".git".length));
  return {
    head: async (url, branch) => repoAt(url).branches.get(branch) ?? null,

    async push(url, branch, files, from, message) {
      const repo = repoAt(url);
      if (!world.mayWrite(login, repo)) throw new Error(`Permission to ${repo.name}.git denied to ${login}.`);
      commitInto(repo.dir, world.space.env, { login, branch, files, message, parent: from && repo.branches.get(from) });
      pushed(world, repo);
      return repo.branches.get(branch);
    },
  };
}
