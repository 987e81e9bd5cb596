/** What the server says to people. */
export const words = {
  invalid: (issues: { path: PropertyKey[]; message: string }[]) =>
    `The request is not valid. ${issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`).join("; ")}.`,
  notJson: "Send the body as JSON, with `Content-Type: application/json`.",
  longComment: "A comment may be at most 256 KB. Shorten it, or commit the text and point to the file.",
  longRequest: "A request may be at most 2 MB, and a comment at most 256 KB. Send less.",
  noToken:
    "The API token is missing or wrong. Send `Authorization: Bearer <token>` with the token in $THE_LOOP_HOME/api-token, or open the link that `the-loop status` prints.",
  sessionEnded: "Your session has ended. Sign in again.",
  noSignIn: (kind: string) => `Nobody can sign in with ${JSON.stringify(kind)} here. Check service.signIn.`,
  noClientSecret: (kind: string, variable: string) =>
    `service.signIn.${kind} is set, but ${variable} is empty. Put the OAuth application's client secret in it.`,
  foreignHost: (host: string) =>
    `This server does not answer to ${JSON.stringify(host)}. Use the address that \`the-loop status\` prints, or give that name in service.host or service.publicUrl.`,
  foreignOrigin: (origin: string) =>
    `A page at ${JSON.stringify(origin)} may not call this API. Use its own dashboard.`,
  noRoute: (method: string, path: string) =>
    `There is no ${method} ${path}. The routes are in schemas/openapi.json, and a ref in a path is URL-encoded.`,
  noDashboard: "The dashboard is not built. Run `npm run build`.",

  portTaken: (setting: string, host: string, port: number) =>
    `Port ${port} on ${host} is taken. Stop what listens there, or set ${setting}.port (0 picks a free one).`,
  cannotListen: (setting: string, host: string, port: number, why: string) =>
    `Cannot listen on ${host}, port ${port} (${why}). Correct ${setting}.host or ${setting}.port.`,
  unusableHome: (home: string, why: string) =>
    `Cannot use ${home} (${why}). Make it writable and free some space there, or set THE_LOOP_HOME.`,
  held: (home: string, { daemon, pid, url }: { daemon: boolean; pid: number; url: string }) =>
    daemon
      ? `A daemon already runs on ${home}: pid ${pid}, at ${url}. Stop it with \`the-loop stop\`, or set another THE_LOOP_HOME.`
      : `Another the-loop command (pid ${pid}) holds the store in ${home}. Let it finish or end it, which loses nothing, and start again.`,
  silentHolder: (home: string, holder: { pid: number } | null) =>
    `The process that holds the store in ${home}${holder ? ` (pid ${holder.pid})` : ""} does not answer. End it and try again.`,
  closed: "This connection to the store is closed.",

  noWebhookSecret: (variable: string) =>
    `webhooks.enabled is set, but ${variable} is empty. Put the webhook's secret in it, or switch webhooks off: polling alone is enough.`,
  onlyWebhooks: (paths: string[]) => `This port takes only POST ${paths.join(" and ")}.`,
  longWebhook: "A webhook may be at most 25 MB.",
  badSignature: "The signature is missing or wrong. Give the webhook the same secret as the daemon.",
  nobodyAuthorized: "routing.authorizedUsers is empty, so every comment on a forge is ignored. Add your login to it.",
  noDatabasePassword:
    "PostgreSQL asks for no password and the sandbox's network is open, so an agent can read and change the store. Require a password in pg_hba.conf, or set `sandbox.network: restricted`.",
  noSandbox: "sandbox.kind is none: agents run with your home, your logins and your rights.",
};
