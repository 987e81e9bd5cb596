import type { RequestListener, ServerResponse } from "node:http";
import type { OperatorConfig } from "../config/operator.js";
import { webhookSecretIn } from "../config/tracker-schema.js";
import { LoopError } from "../errors.js";
import { adapterOf, KINDS, type Kind, kindsOf } from "../trackers/adapters.js";
import { words } from "./words.js";

const WEBHOOK_BYTES = 25 * 1024 * 1024;

export type Nudge = (repo: string, hint: { pulls: number[]; checks: boolean }) => void;

/** Closes the connection, so that the rest of the body is never read. */
function refuse(response: ServerResponse, status: number, why: string) {
  response.writeHead(status, { "content-type": "text/plain", connection: "close" }).end(`${why}\n`);
}

/** A webhook only prompts a poll, so nothing is stored before it is answered. Throws if a secret is missing. */
export function webhookListener(
  config: OperatorConfig,
  env: NodeJS.ProcessEnv,
  nudge: Nudge,
  repos = () => config.repos,
): RequestListener {
  const kinds = config.repos.length ? kindsOf(config.repos) : KINDS;
  const routes = new Map<string, { kind: Kind; secret: string }>(
    kinds.flatMap((kind) => {
      const variable = webhookSecretIn(config.trackers[kind]);
      if (!variable) return [];
      const secret = env[variable];
      if (!secret) throw new LoopError("misuse", words.noWebhookSecret(variable));
      return [[`/webhooks/${kind}`, { kind, secret }] as const];
    }),
  );

  return (request, response) => {
    const route = request.method === "POST" && routes.get(request.url?.split("?", 1)[0] ?? "");
    if (!route) return refuse(response, 404, words.onlyWebhooks([...routes.keys()]));
    if (Number(request.headers["content-length"]) > WEBHOOK_BYTES) return refuse(response, 413, words.longWebhook);

    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= WEBHOOK_BYTES) chunks.push(chunk);
      else if (!response.headersSent) refuse(response, 413, words.longWebhook);
    });
    request.on("end", () => {
      if (response.headersSent) return;
      const body = (chunks.length === 1 && chunks[0]) || Buffer.concat(chunks, size);
      const webhook = adapterOf(route.kind).readWebhook?.(route.secret, {
        header: (name) => request.headers[name]?.toString(),
        body,
      });
      if (!webhook?.verified) return refuse(response, 401, words.badSignature);
      const repo = repos().find((watched) => watched.toLowerCase() === webhook.repo?.toLowerCase());
      if (repo) nudge(repo, { pulls: webhook.pulls, checks: webhook.checks });
      response.statusCode = 202;
      response.end();
    });
  };
}
