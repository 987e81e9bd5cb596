import { short } from "./markdown.js";

/** What the agent is told when its commits could not reach the branch as they were. */
export const history = {
  rewritten: (path: string, from: string, to: string) =>
    `someone rewrote the branch, and your change to ${path} conflicted with theirs, so it was left out. See it with \`git diff ${short(from)} ${short(to)}\`, and make it again if it still applies. What they removed stays out`,
  pushRefused:
    "the push of your work was refused. What you take out now will be in none of the commits that are pushed",
};
