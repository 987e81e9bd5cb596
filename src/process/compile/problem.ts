export class GraphConfigError extends Error {
  override readonly name = "GraphConfigError";
}

/** A mistake in a loop file. `path` leads to its key, and `message` goes on from the key's name. */
export interface LoopProblem {
  path: (string | number)[];
  message: string;
}

/** The texts that a loop names. Each is null if there is no such file. */
export interface LoopFiles {
  /** The brief of a shipped slash command. */
  command(name: string): string | null;
  /** The shipped template of an artifact. */
  template(name: string): string | null;
  /** A file, by its path from the loop's own. */
  beside(path: string): string | null;
}
