import { merge } from "./git.js";
import { changed } from "./webhooks.js";

const ACTION = /^\/(close|reopen|merge|approve|assign|label|title|draft|ready|lock|shrug)(?: (.*))?\s*$/is;

/**
 * Runs the quick actions in a note or a description, and gives the text without them. As in GitLab's older versions,
 * only three backticks at the start of a line begin and end code.
 */
export function runQuickActions(world, it, login, text) {
  let inCode = false;
  const kept = text
    .replaceAll("\r", "")
    .split("\n")
    .filter((line) => {
      if (inCode ? line === "```" : line.startsWith("```")) inCode = !inCode;
      const name = !inCode && ACTION.exec(line)?.[1].toLowerCase();
      if (!name) return true;
      world.quickActions.push(`${login} /${name}`);
      if (name === "close") changed(world, Object.assign(it, { state: "closed" }));
      if (name === "merge" && it.versions) merge(world, it, login);
      return false;
    });
  return kept.join("\n").trimEnd();
}
