import { createHash, randomUUID } from "node:crypto";
import { Answer } from "./route.js";

export const OAUTH_APP = { clientId: "made-up-client", clientSecret: "made-up-client-secret" };

const grants = new Map();

/** The web flow of an OAuth app. `login` says who is at the browser, and they agree at once. */
export function serveOAuth(world, { request, url, bytes }) {
  if (url.pathname === "/login/oauth/authorize") {
    const asked = Object.fromEntries(url.searchParams);
    if (asked.client_id !== OAUTH_APP.clientId) return new Answer(404, "Not Found");
    const code = randomUUID();
    grants.set(code, asked);
    const query = new URLSearchParams({ code, state: asked.state, iss: `${world.site}/login/oauth` });
    return new Answer(302, "", { location: `${asked.redirect_uri}?${query}` });
  }
  if (url.pathname !== "/login/oauth/access_token" || request.method !== "POST") return undefined;

  const given = Object.fromEntries(new URLSearchParams(String(bytes)));
  const grant = grants.get(given.code);
  grants.delete(given.code);
  const challenge = createHash("sha256").update(given.code_verifier).digest("base64url");
  // GitHub refuses with a 200, and answers in JSON only when it is asked to.
  const answer = (body) =>
    new Answer(200, request.headers.accept === "application/json" ? body : String(new URLSearchParams(body)));
  if (given.client_secret !== OAUTH_APP.clientSecret) return answer({ error: "incorrect_client_credentials" });
  if (grant?.code_challenge !== challenge) return answer({ error: "bad_verification_code" });
  if (grant.redirect_uri !== given.redirect_uri) return answer({ error: "redirect_uri_mismatch" });
  const token = `gho_${randomUUID()}`;
  world.tokens.set(token, { login: grant.login, expiresAt: Number.POSITIVE_INFINITY });
  return answer({ access_token: token, token_type: "bearer", scope: grant.scope ?? "" });
}
