/** How one kind of service wants to be spoken to. */
export interface Service {
  /** Its key under `trackers`. */
  kind: string;
  title: string;
  /** The headers of each request, the credential's included if there is one. */
  headers(token: string | null): Record<string, string>;
  /** What else may be why this token is refused something, or cannot see it. */
  whyDenied?(token: string): string | null;
  /** Reads a failure that the service reports in a way of its own, as the status that HTTP has for it. */
  ownFailure?(reply: { status: number; headers: Headers; text: string }): { status: number; detail: string } | null;
  /** The parameter that sets how long a page of a `List` is, and the most that it takes, if not `per_page` and 100. */
  page?: { parameter: string; size: number };
}

export const bearer = (token: string | null): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {};
