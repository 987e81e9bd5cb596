import { z } from "zod";
import { LoopError, Outage } from "../../errors.js";
import { retryAt } from "../http/failures.js";
import { text } from "../http/fields.js";
import type { Http } from "../http/http.js";
import { words } from "../words.js";
import { githubGraphql } from "./urls.js";

const outcome = z.object({ errors: z.array(z.object({ type: text, message: z.string() })).default([]) });

/** GraphQL fails with status 200. An error with no type is GitHub's own, such as a timeout. */
export async function graphql<T>(
  http: Http,
  body: { query: string; variables?: object },
  data: z.ZodType<T>,
  explain: (why: string) => string,
): Promise<T> {
  const reply = await http.send("POST", githubGraphql(http.root), {
    body,
    onlyReads: !body.query.startsWith("mutation"),
  });
  const [error] = http.parse(reply, outcome).errors;
  if (!error) return http.parse(reply, z.object({ data })).data;
  if (error.type && !/^(RATE_LIMIT|SERVICE_UNAVAILABLE|INTERNAL)/.test(error.type)) {
    throw new LoopError("refused", explain(error.message));
  }
  throw new Outage(words.answered(http.service, reply.request, reply.status, error.message), retryAt(reply));
}
