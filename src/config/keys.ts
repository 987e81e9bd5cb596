import { z } from "zod";

/** A group of keys, all optional, in which a key that we do not know is an error. */
export const section = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape).prefault({} as z.input<z.ZodObject<Shape>>);

export const text = z.string().trim().min(1, "must not be empty");

/** A command that was copied from a web page may hold these. The shell would take them for a part of the program's name. */
export const plainSpaces = z.refine<string>(
  (command) => !/^[\w./-]+\u00A0/.test(command),
  "holds a no-break space. Type its spaces again",
);

const NOT_A_NAME =
  "must be the name of an environment variable, such as MY_TOKEN, with no $. Put the secret itself in that variable, never in this file";

/** Tokens are often valid names too, but no name runs on so long without an underscore. */
export const variable = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, { error: NOT_A_NAME, abort: true })
  .refine((name) => !/[A-Za-z0-9]{24}/.test(name), NOT_A_NAME);

export const url = z
  .url({ protocol: /^https?$/, error: "must be an address that begins with https:// or http://", abort: true })
  .refine(
    (address) => !/^\w+:\/\/[^/]*@/.test(address),
    "must not hold a login or token. Name its variable in tokenEnv",
  )
  .overwrite((address) => address.replace(/\/+$/, ""));

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export const jsonSchemaOf = (schema: z.ZodType): JsonSchema =>
  z.toJSONSchema(schema, { io: "input", target: "draft-7" });

/** Stands in a key's path for a name of the person's choosing. */
export const ANY_NAME = "<name>";

/** Stands in a key's path for any entry of a list. */
export const LIST_ENTRY = "[]";

/** Every key of a config file, at any depth, in the order of its schema. */
export function keysOf(
  schema: JsonSchema,
  inLists = false,
  above: string[] = [],
): { path: string[]; schema: JsonSchema }[] {
  const entries = inLists && !Array.isArray(schema.items) ? { [LIST_ENTRY]: schema.items } : {};
  const children = schema.properties ?? { [ANY_NAME]: schema.additionalProperties, ...entries };
  return Object.entries(children).flatMap(([key, child]) => {
    const path = [...above, key];
    return typeof child === "object" ? [{ path, schema: child }, ...keysOf(child, inLists, path)] : [];
  });
}

/** How many letters must be added, dropped, changed or swapped to turn one word into the other, case aside. */
export function distance(written: string, right: string): number {
  const [a, b] = [written.slice(0, 64).toLowerCase(), right.toLowerCase()];
  const costs: number[][] = Array.from({ length: a.length + 1 }, () => []);
  const cost = (i: number, j: number) => (i && j ? (costs[i]?.[j] ?? Number.POSITIVE_INFINITY) : i + j);
  for (const [i, row] of costs.entries()) {
    for (let j = 1; i > 0 && j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const replaced = swapped ? cost(i - 2, j - 2) + 1 : cost(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      row[j] = Math.min(replaced, cost(i - 1, j) + 1, cost(i, j - 1) + 1);
    }
  }
  return cost(a.length, b.length);
}

/** A word that begins another, as `token` does `tokenEnv`, is as near to it as a slip of one letter. */
export function nearest(written: string, choices: readonly string[]): string | undefined {
  const begins = (a: string, b: string) => b.length > 2 && a.toLowerCase().startsWith(b.toLowerCase());
  const gap = (choice: string) =>
    Math.min(distance(written, choice), begins(choice, written) || begins(written, choice) ? 1.5 : 99);
  return choices.toSorted((a, b) => gap(a) - gap(b))[0];
}

/** Ends a sentence about a name that is none of `choices`. */
export const suggestion = (written: string, choices: readonly string[]): string =>
  `Did you mean ${nearest(written, choices)}? The choices are ${choices.join(", ")}`;
