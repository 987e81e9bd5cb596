import { createHash, timingSafeEqual } from "node:crypto";
import type { z } from "zod";

export interface Delivery {
  header(name: string): string | undefined;
  body: Buffer;
}

export type Webhook =
  | { verified: false }
  | {
      verified: true;
      /** As the config names it; null when the event is not about a repository. */
      repo: string | null;
      /** The pull requests that it concerns. */
      pulls: number[];
      /** A check or status event, which may name no pull request. */
      checks: boolean;
    };

const digest = (text: string) => createHash("sha256").update(text).digest();

/** Takes as long whatever the two hold. */
export const isSame = (given: string, expected: string): boolean => timingSafeEqual(digest(given), digest(expected));

/** A webhook only says where to look, so a part in a shape we do not know counts as absent. */
export const maybe = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
