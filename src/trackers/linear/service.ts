import { z } from "zod";
import { jsonIn } from "../http/failures.js";
import type { Service } from "../http/service.js";

const extensions = z.object({ type: z.string(), code: z.string(), userPresentableMessage: z.string() }).partial();
const failure = z.object({ errors: z.array(z.object({ message: z.string(), extensions: extensions.optional() })) });

/** By an error's type or code. */
const STATUSES: [RegExp, number][] = [
  [/ratelimited/i, 429],
  [/authentication/i, 401],
  [/forbidden/i, 403],
  [/internal|lock.timeout|network/i, 503],
];

export const service: Service = {
  kind: "linear",
  title: "Linear",
  headers: (token): Record<string, string> => (token ? { authorization: token } : {}),

  /** A failure comes with status 200 or 400, whatever its cause. */
  ownFailure({ status, text }) {
    const [error] = failure.safeParse(jsonIn(text)).data?.errors ?? [];
    if (!error) return null;
    const { type, code, userPresentableMessage } = error.extensions ?? {};
    const detail = userPresentableMessage ?? error.message;
    if (/^entity not found/i.test(error.message)) return { status: 404, detail };
    return { status: STATUSES.find(([cause]) => cause.test(`${type} ${code}`))?.[1] ?? Math.max(status, 400), detail };
  },
};
