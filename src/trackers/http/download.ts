import { LoopError, messageOf, Outage } from "../../errors.js";
import { words } from "../words.js";
import { withDeadline } from "./deadline.js";
import type { Http } from "./http.js";

const TIMEOUT_MS = 60_000;

export interface DownloadLimits {
  maxBytes: number;
  /** The only origin that is sent the credential. */
  signedInAt: string | null;
  /** Whether a redirect may lead there. Its own origin always may. */
  isOwnHost?(url: URL): boolean;
}

/** Fetches a file from a service's site, and from no other host. Null if it is missing, or we may not see it. */
export const download = (http: Http, url: URL, limits: DownloadLimits) =>
  withDeadline(http.allowance.closing, TIMEOUT_MS, (signal) => follow(http, url, limits, signal));

async function follow(
  { service, credential }: Http,
  first: URL,
  { maxBytes, signedInAt, isOwnHost }: DownloadLimits,
  signal: AbortSignal,
): Promise<{ name: string; bytes: Uint8Array } | null> {
  const unreachable = (error: unknown): never => {
    if (error instanceof LoopError) throw error;
    throw new Outage(words.unreachable(service, first.origin, messageOf(error)), undefined, { cause: error });
  };
  for (let url = first, hops = 0; hops <= 5; hops++) {
    const token = url.origin === signedInAt ? await credential.token() : null;
    const headers = { "user-agent": "the-loop", ...service.headers(token), accept: "*/*" };
    const response = await fetch(url, { redirect: "manual", signal, headers }).catch(unreachable);
    const { status } = response;
    // A web page in place of the file is the one for signing in.
    const isPage =
      !response.headers.has("content-disposition") && /html/.test(response.headers.get("content-type") ?? "");
    if (response.ok && !isPage)
      return { name: nameOf(response, first), bytes: await bytesOf(response, maxBytes).catch(unreachable) };

    await response.body?.cancel();
    if (status >= 500 || status === 429) throw new Outage(words.answered(service, `GET ${first.pathname}`, status, ""));
    const location = response.headers.get("location");
    if (!location) break;
    url = new URL(location, url);
    if (url.origin !== first.origin && !isOwnHost?.(url)) throw new LoopError("refused", words.otherHost(url.host));
  }
  return null;
}

async function bytesOf(response: Response, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new LoopError("refused", words.tooLarge(maxBytes));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

const nameOf = (response: Response, url: URL): string =>
  /filename="?([^";]+)/.exec(response.headers.get("content-disposition") ?? "")?.[1] ??
  url.pathname.slice(url.pathname.lastIndexOf("/") + 1);

export function missingUpload(): never {
  throw new LoopError("unknown", words.noUpload);
}
