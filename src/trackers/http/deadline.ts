/** Runs a request with a signal that ends it after `ms`, or when the process is `closing`. */
export async function withDeadline<T>(
  closing: AbortSignal,
  ms: number,
  request: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  // AbortSignal.any would leave something on the long-lived signal for each request.
  const causes = [closing, AbortSignal.timeout(ms)];
  const ending = new AbortController();
  const end = () => ending.abort(causes.find((cause) => cause.aborted)?.reason);
  for (const cause of causes) cause.addEventListener("abort", end);
  if (closing.aborted) end();
  try {
    return await request(ending.signal);
  } finally {
    for (const cause of causes) cause.removeEventListener("abort", end);
  }
}
