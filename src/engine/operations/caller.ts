import { LoopError } from "../../errors.js";

/** A login on a forge, such as `github` and `alice`. */
export interface Account {
  forge: string;
  login: string;
}

/** On whose behalf the operations run. */
export interface Caller {
  /** Null for the token and the command line, which may do everything. */
  account: Account | null;
  isOperator: boolean;
  /** Whether they may answer, as last read from their forge. It is for display, and never throws. */
  isAuthorized(): Promise<boolean>;
  /** The repositories and projects that they may see. Undefined is all of them. */
  repos(): Promise<string[] | undefined>;
}

export const TOKEN_HOLDER: Caller = {
  account: null,
  isOperator: true,
  isAuthorized: async () => true,
  repos: async () => undefined,
};

/** The caller is known, and may not do this. The API answers 403. */
export class Forbidden extends LoopError {
  constructor(message: string) {
    super("refused", message);
  }
}
