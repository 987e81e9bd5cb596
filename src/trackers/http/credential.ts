import { LoopError } from "../../errors.js";
import { words } from "../words.js";

export interface Credential {
  /** Throws `LoopError` when there is none. */
  token(): Promise<string>;
  /** The service rejected this token: the next one is fetched anew, where that is possible. */
  forget(token: string): void;
  /** What to do when the service rejects it. */
  fix: string;
  /** The service issues these itself, and may reject a new one for its first seconds. */
  lags?: boolean;
}

export function variableCredential(env: NodeJS.ProcessEnv, variable: string, whenMissing: string): Credential {
  return {
    async token() {
      const token = env[variable]?.trim();
      if (!token) throw new LoopError("misuse", whenMissing);
      // fetch would quote the whole value in its own error.
      if (/[^!-~]/.test(token)) throw new LoopError("misuse", words.malformedToken(variable));
      return token;
    },
    forget() {},
    fix: words.renew(variable),
  };
}

/** Keeps a token until `renewAt`. Callers that arrive together share one fetch, and a failure is not kept. */
export function renewedCredential(fix: string, obtain: () => Promise<{ token: string; renewAt: number }>): Credential {
  let held: { token: string; renewAt: number } | null = null;
  let pending: ReturnType<typeof obtain> | null = null;
  return {
    async token() {
      if (held && Date.now() < held.renewAt) return held.token;
      pending ??= obtain().finally(() => {
        pending = null;
      });
      held = await pending;
      return held.token;
    },
    forget(token) {
      if (held?.token === token) held = null;
    },
    fix,
  };
}
