/**
 * A failure that trying again will not mend. Its message is for a person: what is wrong, and what to do.
 * `misuse` and `unknown` exit with 2 and answer 400 and 404; `refused` exits with 1 and answers 409.
 */
export class LoopError extends Error {
  override readonly name: string = "LoopError";
  constructor(
    readonly kind: "misuse" | "unknown" | "refused",
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A push that the forge refused, and may take once the base is merged into it. */
export class BehindBase extends LoopError {}

/** A failure that should pass, such as a forge that is down. It is retried with backoff, and not before `retryAt`. */
export class Outage extends Error {
  override readonly name = "Outage";
  constructor(
    message: string,
    readonly retryAt?: Date,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** However long an outage is said to last, what it held up is tried again after this. */
export const LONGEST_RETRY_MS = 3_600_000;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Null in place of something that does not exist. */
export const unlessUnknown = <T>(looking: Promise<T>): Promise<T | null> =>
  looking.catch((error) => (error instanceof LoopError && error.kind === "unknown" ? null : Promise.reject(error)));

/** Null in place of something that cannot be had. An outage is still thrown, since that will pass. */
export const unlessRefused = <T>(trying: Promise<T>): Promise<T | null> =>
  trying.catch((error) => (error instanceof LoopError ? null : Promise.reject(error)));
