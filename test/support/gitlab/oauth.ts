import { createHash, randomUUID } from "node:crypto";
import { OAUTH_APP } from "../github/oauth.js";
import { Answer } from "./route.js";

const grants = new Map();

/** The authorization code flow with PKCE. `login` says who is at the browser, and they agree at once. */
export function serveOAuth(world, { url, bytes }) {
  if (url.pathname === "/oauth/authorize") {
    const asked = Object.fromEntries(url.searchParams);
    const code = randomUUID();
    grants.set(code, asked);
    return new Answer(302, "", {
      location: `${asked.redirect_uri}?${new URLSearchParams({ code, state: asked.state })}`,
    });
  }
  const given = Object.fromEntries(new URLSearchParams(String(bytes)));
  const grant = grants.get(given.code);
  grants.delete(given.code);
  if (given.client_secret !== OAUTH_APP.clientSecret) return new Answer(401, { error: "invalid_client" });
  if (grant?.code_challenge !== createHash("sha256").update(given.code_verifier).digest("base64url"))
    return new Answer(400, { error: "invalid_grant" });
  const token = randomUUID();
  world.tokens.set(token, { login: grant.login, scopes: grant.scope.split(" ") });
  return new Answer(200, { access_token: token, token_type: "Bearer", expires_in: 7200, scope: grant.scope });
}
