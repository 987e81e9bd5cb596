import { z } from "zod";
import { jsonIn } from "../http/failures.js";
import { type Delivery, isSame, maybe, type Webhook } from "../webhooks.js";

const numbered = maybe(z.object({ iid: z.int().positive() }));
const payload = z.object({
  object_kind: maybe(z.string()),
  project: maybe(z.object({ path_with_namespace: z.string() })),
  object_attributes: numbered,
  merge_request: numbered,
});

/** GitLab sends a hook's "Secret token" as it is. */
export function readWebhook(secret: string, { header, body }: Delivery): Webhook {
  if (!secret || !isSame(header("x-gitlab-token") ?? "", secret)) return { verified: false };
  const {
    object_kind: kind,
    project,
    object_attributes,
    merge_request,
  } = payload.safeParse(jsonIn(body.toString())).data ?? {};
  const pull = kind === "merge_request" ? object_attributes : merge_request;
  return {
    verified: true,
    repo: project ? `gitlab:${project.path_with_namespace}` : null,
    pulls: pull ? [pull.iid] : [],
    checks: kind === "pipeline" || kind === "build",
  };
}
