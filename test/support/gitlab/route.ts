import { Answer, type Some } from "../github/route.js";

export { Answer };

type Declared<T> = { [K in keyof T as string extends K ? never : K]: T[K] };

/** Any field of Gitbeaker's schema may be left out, but none may be made up or have another type. */
export type Shape<Schema> = Some<Declared<Schema>>;

/** `:collection` is `issues` or `merge_requests`. */
export function route(method, path, handle) {
  const part = (_, name) => `(?<${name}>${name === "collection" ? "issues|merge_requests" : "[^/]+"})`;
  return { method, pattern: new RegExp(`^${path.replace(/:(\w+)/g, part)}$`), handle };
}

export function refuse(status, message): never {
  throw new Answer(status, { message });
}

export const found = (thing) => thing ?? refuse(404, "404 Not found");

export const needDeveloper = ({ world, login, project }) =>
  world.role(login, project) >= 30 || refuse(403, "403 Forbidden");
