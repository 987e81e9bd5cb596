import type { paths } from "@octokit/openapi-types";
import type { World } from "./world.js";

/** Any of GitHub's fields may be left out, but none may be made up or have another type. */
export type Some<T> = T extends (infer Entry)[]
  ? Some<Entry>[]
  : T extends object
    ? { [K in keyof T]?: Some<T[K]> }
    : T;

type Json<T> = T extends { content: { "application/json": infer Body } } ? Body : never;
type Success<T> = T extends { responses: infer Replies }
  ? Json<Replies[Extract<keyof Replies, 200 | 201 | 202>]>
  : never;
type Query<T> = T extends { parameters: { query?: infer Names } } ? keyof Names : never;
type Operation<P extends keyof paths, M> = M extends keyof paths[P] ? paths[P][M] : undefined;
type Method = "get" | "post" | "patch" | "put" | "delete";

// biome-ignore lint/suspicious/noExplicitAny: the stand-in's own records are untyped
type Loose = any;

interface Call<T> {
  world: World;
  login: string;
  params: Record<string, string>;
  query: Partial<Record<Query<T> & string, string>>;
  body: Loose;
  /** Those that the path names. */
  repo: Loose;
  issue: Loose;
  /** The page that was asked for; it sets the Link header. */
  page(entries: Loose[]): Loose[];
}

/** A route that GitHub's OpenAPI description has, answering with fields that it has. */
export function route<M extends Method, P extends keyof paths>(
  method: M,
  path: P & (Operation<P, M> extends { responses: unknown } ? unknown : never),
  handle: (call: Call<Operation<P, M>>) => NoInfer<M extends "delete" ? unknown : Some<Success<Operation<P, M>>>>,
) {
  const pattern = new RegExp(
    `^${path.replace(/\{(\w+)\}/g, (_, name) => `(?<${name}>${/_(id|number)$/.test(name) ? "\\d+" : name === "path" ? ".+" : "[^/]+"})`)}$`,
  );
  return { method: method.toUpperCase(), path, pattern, handle: handle as (call) => unknown };
}

/** Any answer other than a route's plain success. */
export class Answer extends Error {
  constructor(
    readonly status: number,
    readonly body: unknown = undefined,
    readonly headers = {},
  ) {
    super(`GitHub answers ${status}`);
  }
}

export function refuse(status, message, ...errors): never {
  throw new Answer(status, { message, ...(errors.length > 0 && { errors }) });
}

export const found = (thing) => thing ?? refuse(404, "Not Found");

export const needWrite = ({ world, login, repo }) =>
  world.mayWrite(login, repo) || refuse(403, "Resource not accessible by personal access token");
