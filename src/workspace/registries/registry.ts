/** An entry of `sandbox.registries`. */
export interface RegistryEntry {
  kind: "npm" | "pip" | "cargo";
  url: string;
  /** An npm scope, Cargo's name for it, or any name for an extra Python index. Without one it replaces the public registry. */
  name?: string | undefined;
  tokenEnv?: string | undefined;
}

export interface Login {
  /** The value of the `Authorization` header. Null if there is no token. */
  authorization: string | null;
  /** Each spelling of the token. */
  secrets: string[];
}

export type Registry = RegistryEntry & Login;

export const NO_LOGIN: Login = { authorization: null, secrets: [] };

export function basicLogin(user: string, password: string): Login {
  const encoded = Buffer.from(`${user}:${password}`).toString("base64");
  // Some registries take the token as the user's name.
  return { authorization: `Basic ${encoded}`, secrets: [password || user, encoded] };
}

/** The header that each package manager would send for a token. For pip it may be `user:password`. */
export function tokenLogin(kind: RegistryEntry["kind"], token: string | undefined): Login {
  if (!token) return NO_LOGIN;
  switch (kind) {
    case "npm":
      return { authorization: `Bearer ${token}`, secrets: [token] };
    case "cargo":
      return { authorization: token, secrets: [token.replace(/^\w+ /, "")] };
    case "pip": {
      const [, user = "__token__", password = token] = /^([^:]*):(.*)$/.exec(token) ?? [];
      return basicLogin(user, password);
    }
  }
}

export const isSameUrl = (a: string, b: string): boolean => {
  const normal = (url: string) => URL.parse(url)?.href.replace(/\/+$/, "");
  return normal(a) === normal(b);
};
