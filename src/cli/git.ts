import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { LoopError } from "../errors.js";
import { words } from "./words.js";

const run = promisify(execFile);

/** Runs git in a repository of the person's own, and gives what it prints. If it fails, `failed` words the error. */
export async function git(dir: string, args: string[], failed = (said: string) => said, env = process.env) {
  try {
    return (await run("git", ["--no-optional-locks", "-C", dir, ...args], { env, maxBuffer: Infinity })).stdout;
  } catch (error) {
    const { code, stderr = "" } = error as { code?: unknown; stderr?: string };
    throw code === "ENOENT" ? new LoopError("refused", words.noGit) : new LoopError("misuse", failed(stderr.trim()));
  }
}

/** What git prints, or null if it fails. */
export const gitSays = (dir: string, ...args: string[]): Promise<string | null> =>
  git(dir, args).then(
    (printed) => printed.trim(),
    () => null,
  );

export const workTreeOf = async (dir: string): Promise<string> =>
  (await git(dir, ["rev-parse", "--show-toplevel"], (said) => words.noRepository(dir, said))).trim();
