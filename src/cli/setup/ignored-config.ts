import { REPO_CONFIG_FILE } from "../../config/repo.js";
import { gitSays } from "../git.js";
import { type Check, check } from "./checks.js";
import { words } from "./words.js";

/** A config that git ignores is never pushed, so a forge's items would run without it. */
export async function ignoredConfigChecks(root: string): Promise<Check[]> {
  const ask = (flag: string) => gitSays(root, "check-ignore", flag, REPO_CONFIG_FILE);
  // With --verbose alone, git also answers with a rule that takes the file back in.
  const found = (await ask("--quiet")) !== null && (await ask("--verbose"));
  return found ? [check("config", "warn", words.configIgnored(found.slice(0, found.lastIndexOf("\t"))))] : [];
}
