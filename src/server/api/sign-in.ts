import { type Context, Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { LoopError, messageOf } from "../../errors.js";
import type { Log } from "../log.js";
import type { SignIn } from "../sign-in.js";
import { words } from "../words.js";

const SESSION = "the-loop-session";
const ATTEMPT = "the-loop-sign-in";
const ATTEMPT_SECONDS = 600;

/** Over HTTPS, the prefix keeps a neighbouring host from planting one of these. */
const cookieOptions = ({ publicUrl }: SignIn) =>
  ({
    httpOnly: true,
    sameSite: "Lax",
    path: "/",
    prefix: publicUrl.startsWith("https:") ? "host" : undefined,
  }) as const;

export const sessionCookie = (c: Context, signIn: SignIn) => getCookie(c, SESSION, cookieOptions(signIn).prefix);

/** The routes under `/auth`, by which a browser gets and ends a session. */
export function signInRoutes(signIn: SignIn | undefined, log: Log) {
  const routes = new Hono();
  routes.get("/forges", (c) =>
    c.json(
      [...(signIn?.forges ?? [])].map(([kind, { title }]) => ({
        name: title,
        url: `${signIn?.publicUrl}/auth/sign-in/${kind}`,
      })),
    ),
  );
  if (!signIn) return routes.post("/sign-out", (c) => c.body(null, 204));

  const { publicUrl, sessions } = signIn;
  const options = cookieOptions(signIn);
  function flowOf(kind: string) {
    const forge = signIn?.forges.get(kind);
    if (!forge) throw new LoopError("unknown", words.noSignIn(kind));
    return forge.flow;
  }
  async function endSession(c: Context) {
    const id = deleteCookie(c, SESSION, options);
    if (id) await sessions.end(id);
  }

  // The attempt is kept in the browser, so that any machine can take the callback.
  routes.get("/sign-in/:forge", async (c) => {
    const forge = c.req.param("forge");
    const { url, attempt } = await flowOf(forge).begin();
    const page = (c.req.query("page") ?? "").slice(0, 1000);
    setCookie(c, ATTEMPT, String(new URLSearchParams({ ...attempt, forge, page })), {
      ...options,
      maxAge: ATTEMPT_SECONDS,
    });
    return c.redirect(url);
  });

  routes.get("/callback/:forge", async (c) => {
    const forge = c.req.param("forge");
    const flow = flowOf(forge);
    const refuse = (why: "state" | "denied" | "code") => c.redirect(`${publicUrl}/#refused=${why}`);
    const kept = Object.fromEntries(new URLSearchParams(deleteCookie(c, ATTEMPT, options)));
    const { state, verifier = "", page = "" } = kept;
    if (!state || state !== c.req.query("state") || kept.forge !== forge) return refuse("state");
    if (c.req.query("error") === "access_denied") return refuse("denied");

    const login = await flow.finish(new URL(c.req.url).search, { state, verifier }).catch((error) => {
      // The error's cause can hold the forge's whole answer, with a token in it.
      log("warn", "a sign-in failed", {
        forge,
        error: messageOf(error),
        said: error.error ?? error.cause?.body?.error,
      });
    });
    if (!login) return refuse("code");
    await endSession(c);
    const seconds = Math.ceil(signIn.sessionHours * 3600);
    setCookie(c, SESSION, await sessions.begin({ forge, login }, seconds), { ...options, maxAge: seconds });
    log("info", "signed in", { forge, login });
    return c.redirect(Object.assign(new URL(publicUrl), { hash: page }).href);
  });

  return routes.post("/sign-out", async (c) => {
    await endSession(c);
    return c.body(null, 204);
  });
}
