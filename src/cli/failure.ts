import { LoopError, messageOf } from "../errors.js";
import { paint, plain, say } from "./output.js";

const DISK = "The disk is full. Free some space, then run the command again.";
const STORE = "The store in $THE_LOOP_HOME (by default ~/.the-loop) cannot be read. Restore it from a backup.";
const RIGHTS = "Check that it belongs to you, and that you may read and write it.";

const FIXES: Record<string, string> = {
  ENOSPC: DISK,
  EDQUOT: DISK,
  SQLITE_FULL: DISK,
  SQLITE_CORRUPT: STORE,
  SQLITE_NOTADB: STORE,
  EACCES: RIGHTS,
  EPERM: RIGHTS,
  EROFS: RIGHTS,
};

/** Says what went wrong, with no stack trace, and gives the exit code. */
export function report(error: unknown): number {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  // A closed pipe is no error, as in `the-loop events | head`.
  if (code === "EPIPE") return Number(process.exitCode ?? 0);
  say(`${paint("red", "error:")} ${plain(messageOf(error))}`);
  if (error instanceof LoopError) return error.kind === "refused" ? 1 : 2;
  say(FIXES[code] ?? "Run `the-loop doctor` to look for the cause.");
  return 1;
}
