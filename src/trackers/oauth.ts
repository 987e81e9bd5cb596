import * as client from "openid-client";
import type { z } from "zod";

/** Where a forge signs people in with OAuth 2. */
export interface OAuthSite {
  /** As the forge names itself in a callback's `iss`. */
  issuer: string;
  authorizeUrl: string;
  tokenUrl: string;
  /** The least that lets the token read `userUrl`. */
  scope: string;
  userUrl: string;
  /** Reads the login from the answer of `userUrl`. */
  login: z.ZodType<string>;
}

export interface OAuthApp {
  clientId: string;
  clientSecret: string;
  callbackUrl: string;
}

/** What ties a callback to the browser that asked for it. */
export interface Attempt {
  state: string;
  verifier: string;
}

export interface OAuthFlow {
  /** Where to send the browser. */
  begin(): Promise<{ url: string; attempt: Attempt }>;
  /** Whose account it is. The person's token is used for that one question, and dropped. */
  finish(query: string, attempt: Attempt): Promise<string>;
}

/** The authorization code flow, with PKCE. */
export function oauthFlow(site: OAuthSite, { clientId, clientSecret, callbackUrl }: OAuthApp): OAuthFlow {
  const server = { issuer: site.issuer, authorization_endpoint: site.authorizeUrl, token_endpoint: site.tokenUrl };
  const config = new client.Configuration(server, clientId, clientSecret);
  if (site.tokenUrl.startsWith("http:")) client.allowInsecureRequests(config);

  return {
    async begin() {
      const attempt = { state: client.randomState(), verifier: client.randomPKCECodeVerifier() };
      const url = client.buildAuthorizationUrl(config, {
        redirect_uri: callbackUrl,
        ...(site.scope && { scope: site.scope }),
        state: attempt.state,
        code_challenge: await client.calculatePKCECodeChallenge(attempt.verifier),
        code_challenge_method: "S256",
      });
      return { url: url.href, attempt };
    },

    async finish(query, { state, verifier }) {
      const checks = { expectedState: state, pkceCodeVerifier: verifier };
      const tokens = await client.authorizationCodeGrant(config, new URL(callbackUrl + query), checks);
      const user = await client.fetchProtectedResource(config, tokens.access_token, new URL(site.userUrl), "GET");
      return site.login.parse(await user.json());
    },
  };
}
