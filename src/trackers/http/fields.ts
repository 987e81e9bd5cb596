import { z } from "zod";

/** A text that a reply may leave out. */
export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");

/** A time in any zone or precision, as ours are written. */
export const time = z.coerce.date().transform((date) => date.toISOString());
