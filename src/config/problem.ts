import type { z } from "zod";
import { ANY_NAME, distance, jsonSchemaOf, keysOf, LIST_ENTRY, nearest } from "./keys.js";

/** What is wrong with a config or a loop file, in words for the person who wrote it. */

export const MOST_PROBLEMS = 10;

/** A list's entry is named by its number, or by its `id`. */
export type Path = (PropertyKey | { id: string })[];

/** `message` goes on from the key's name: "must be a number". It never quotes a value that could be a secret. */
export interface Problem {
  path: Path;
  message: string;
}

const KINDS: Record<string, string> = {
  object: "a set of `key: value` lines",
  record: "a set of `key: value` lines",
  array: "a list, such as [one, two]",
  string: "text; put quotes around it",
  boolean: "true or false",
  number: "a number",
  int: "a whole number",
};

const UNQUOTED: Record<string, RegExp> = { number: /^[\d.]+$/, boolean: /^(true|false)$/ };

export function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is missing";
      if (issue.input === null) return "has no value. Give it one, or remove it";
      if (typeof issue.input === "string" && UNQUOTED[issue.expected]?.test(issue.input))
        return `must be ${KINDS[issue.expected]}, with no quotes`;
      return `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_small":
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `must be at most ${issue.maximum}`;
    default:
      return undefined;
  }
}

export function problemsOf(issue: z.core.$ZodIssue, schema: z.ZodType): Problem[] {
  if (issue.code !== "unrecognized_keys") return [issue];
  const known = keysOf(jsonSchemaOf(schema), true).map((key) => key.path);
  const siblings = known
    .filter((path) => path.length === issue.path.length + 1)
    .filter((path) =>
      issue.path.every((part, depth) =>
        [typeof part === "number" ? LIST_ENTRY : part, ANY_NAME].includes(path[depth] ?? ""),
      ),
    )
    .flatMap((path) => path.slice(-1));
  return issue.keys.slice(0, MOST_PROBLEMS).map((key) => {
    // Inside { }, a comma ends a value, and the words after it are read as a key.
    if (key.includes(" ") && issue.input?.[key] === null)
      return {
        path: [...issue.path, key],
        message: "is read as a key. Put quotes around the text that holds the comma before it",
      };
    const sibling = nearest(key, siblings) ?? "";
    const misplaced =
      distance(key, sibling) > 1 &&
      known.find((path) => path.at(-1) === key && !path.slice(0, -1).includes(LIST_ENTRY));
    const meant = spell(misplaced || [...issue.path, sibling]);
    return {
      path: [...issue.path, key],
      message: `is not a key. Did you mean ${meant}? The keys here are ${siblings.join(", ")}`,
    };
  });
}

export const spell = (path: PropertyKey[]): string =>
  path
    .map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part).slice(0, 64)}`))
    .join("")
    .slice(1) || "the file";
