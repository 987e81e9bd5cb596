import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { LoopError } from "../../errors.js";
import { words } from "./words.js";

/** Asks git about a person's repository. Null if git says no. */
export async function askGit(env: NodeJS.ProcessEnv, dir: string, ...args: string[]): Promise<string | null> {
  try {
    return (await promisify(execFile)("git", ["-C", dir, ...args], { env })).stdout.replace(/\n$/, "");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") throw new LoopError("refused", words.noGit);
    return null;
  }
}
