import { createHmac } from "node:crypto";
import { z } from "zod";
import { jsonIn } from "../http/failures.js";
import { type Delivery, isSame, maybe, type Webhook } from "../webhooks.js";

const checkEvents = /^(check_run|check_suite|status|workflow_run|workflow_job|action_run_\w+)$/;

const numbered = z.object({ number: z.int().positive() });
const run = maybe(z.object({ pull_requests: z.array(maybe(numbered)) }));
const payload = z.object({
  repository: maybe(z.object({ full_name: z.string() })),
  pull_request: maybe(numbered),
  issue: maybe(numbered.extend({ pull_request: z.object({}).nullish() })),
  check_run: run,
  check_suite: run,
  workflow_run: run,
});

/** Reads webhooks whose body is signed. `headers` names where the signature and the event may be. */
export const signedWebhooks =
  (kind: string, headers: { signature: string[]; event: string[] }) =>
  (secret: string, { header, body }: Delivery): Webhook => {
    const first = (names: string[]) => names.map((name) => header(name)).find(Boolean) ?? "";
    const given = first(headers.signature).replace(/^sha256=/, "");
    if (!secret || !isSame(given, createHmac("sha256", secret).update(body).digest("hex"))) return { verified: false };

    const event = parse(body.toString());
    const runs = [event.check_run, event.check_suite, event.workflow_run].flatMap((each) => each?.pull_requests ?? []);
    const commentedOn = event.issue?.pull_request ? event.issue : undefined;
    return {
      verified: true,
      repo: event.repository ? `${kind}:${event.repository.full_name}` : null,
      pulls: [...new Set([event.pull_request, commentedOn, ...runs].flatMap((pull) => pull?.number ?? []))],
      checks: checkEvents.test(first(headers.event)),
    };
  };

/** The JSON may come as a form's `payload` field. */
function parse(text: string): z.infer<typeof payload> {
  const json = text.startsWith("payload=") ? (new URLSearchParams(text).get("payload") ?? "") : text;
  return payload.safeParse(jsonIn(json)).data ?? {};
}
