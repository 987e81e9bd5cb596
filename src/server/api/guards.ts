import { createHash, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import { hostname } from "node:os";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import type { Operations } from "../../engine/ports/operations.js";
import type { SignIn } from "../sign-in.js";
import { words } from "../words.js";
import { sessionCookie } from "./sign-in.js";

const isLoopback = (name: string) =>
  name === "localhost" || name === "::1" || (name.startsWith("127.") && !!isIP(name));

/** Keeps out pages of other sites, and names that were rebound to this machine. Any port will do, for tunnels. */
export function ownSiteOnly(serviceHost: string, publicUrl?: string): MiddlewareHandler {
  const publicName = publicUrl && new URL(publicUrl).hostname;
  const names = [serviceHost.toLowerCase(), hostname().toLowerCase()];
  const isOurs = (name: string) =>
    isLoopback(name) || name === publicName || (!isLoopback(serviceHost) && (isIP(name) > 0 || names.includes(name)));

  return (c, next) => {
    const host = c.req.header("host")?.toLowerCase() ?? "";
    if (!isOurs(host.replace(/:\d+$/, "").replace(/^\[(.*)\]$/, "$1")))
      throw new HTTPException(403, { message: words.foreignHost(host) });
    const origin = c.req.header("origin");
    if (origin !== undefined && ![`http://${host}`, `https://${host}`, publicUrl].includes(origin))
      throw new HTTPException(403, { message: words.foreignOrigin(origin) });
    return next();
  };
}

const digest = (text: string) => createHash("sha256").update(text).digest();

/** What a request may use, once it is known whose it is. */
export interface Admitted {
  operations: Operations;
  /** False once the session has ended, which a stream outlasts. */
  isStillAdmitted(): Promise<boolean>;
}

/** Lets in the token or, where none is sent, a session's cookie. */
export function admit(
  operations: Operations,
  token: string,
  signIn?: SignIn,
): MiddlewareHandler<{ Variables: Admitted }> {
  const expected = digest(token);
  return async (c, next) => {
    const given = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    if (timingSafeEqual(digest(given), expected)) {
      c.set("operations", operations);
      c.set("isStillAdmitted", async () => true);
      return next();
    }
    const session = signIn && !given && sessionCookie(c, signIn);
    const account = session && (await signIn.sessions.accountOf(session));
    if (!account) {
      c.header("www-authenticate", "Bearer");
      throw new HTTPException(401, { message: session ? words.sessionEnded : words.noToken });
    }
    c.set("operations", signIn.operationsOf(account));
    c.set("isStillAdmitted", async () => (await signIn.sessions.accountOf(session)) !== null);
    return next();
  };
}
