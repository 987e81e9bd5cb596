import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A line for each property, type, choice and default of a JSON Schema. `document` is where `$ref` points. */
export function schemaLines(name, given, document = given): string[] {
  const schema =
    given.$ref
      ?.split("/")
      .slice(1)
      .reduce((part, key) => part[key], document) ?? given;
  const inside = (path, part) => (typeof part === "object" ? schemaLines(name + path, part, document) : []);
  // A list may grow, so each of its entries has a line.
  const defaults = schema.properties || schema.default === undefined ? [] : [schema.default].flat();
  return [
    ...[schema.type ?? []].flat().map((type) => `${name}: ${type}`),
    ...[schema.enum ?? schema.const ?? []].flat().map((choice) => `${name} may be ${choice}`),
    ...defaults.map((value) => `${name} has ${JSON.stringify(value)} unless given`),
    ...(schema.required ?? []).map((key) => `${name}.${key} is required`),
    ...[schema.anyOf, schema.oneOf, schema.allOf].flat().flatMap((part) => inside("", part)),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, part]) => inside(`.${key}`, part)),
    ...inside("[]", schema.items),
    ...inside(".*", schema.additionalProperties),
  ];
}

function commandLines({ COMMANDS, CONFIG }) {
  return [{ usage: "", flags: [CONFIG] }, ...Object.values(COMMANDS).flat()].flatMap(({ usage, flags }) => {
    const name = `the-loop ${usage.replace(/ [<[].*/, "")}`.trim();
    const takes = [...usage.matchAll(/[<[]/g)].map(([bracket], at) => [`${name} argument ${at + 1}`, bracket === "<"]);
    const flagLines = flags.flatMap((flag) => {
      const named = `${name} ${flag.flags.replace(/<\w+/, "<value")}`;
      return [
        named,
        ...(flag.choices ?? []).map((choice) => `${named} may be ${choice}`),
        ...(flag.required ? [`${named} is required`] : []),
      ];
    });
    return [name, ...takes.flatMap(([line, needed]) => (needed ? [line, `${line} is required`] : line)), ...flagLines];
  });
}

function routeLines(document) {
  return Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { parameters = [], requestBody, responses }]) => {
      const route = `${method.toUpperCase()} ${path}`;
      const bodyLines = (name, body) =>
        Object.entries(body?.content ?? {}).flatMap(([type, { schema }]) => [
          `${name} is ${type}`,
          ...schemaLines(name, schema, document),
        ]);
      const answers = Object.entries(responses).filter(([status]) => status !== "default" || path === "/health");
      return [
        route,
        ...parameters.flatMap(({ name, schema, required, in: where }) => [
          ...schemaLines(`${route} ${where} ${name}`, schema, document),
          ...(required ? [`${route} ${where} ${name} is required`] : []),
        ]),
        ...bodyLines(`${route} body`, requestBody),
        // What an answer must hold is a promise to the caller, not a demand on it.
        ...answers
          .flatMap(([status, body]) => bodyLines(`${route} ${status}`, body))
          .map((line) => line.replace(/ is required$/, " is always there")),
      ];
    }),
  );
}

/** What the package at `root` declares. Other tests hold the files under schemas/ to the live code. */
export async function declaredSurface(root) {
  const read = (...path) => readFileSync(join(root, ...path), "utf8");
  const sourcesIn = (folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".ts"))
      .map((file) => read(folder, file));
  const events = sourcesIn("src/process")
    .join("\n")
    .matchAll(/(?:emit\(\s*|type: )"([a-z]+\.[a-z_]+)"/g);
  const exported = [...read("src/index.ts").matchAll(/^export (?:type )?(?:{([^}]*)}|const (\w+))/gm)]
    .flatMap(([, list, one]) => (list ?? one).split(","))
    .flatMap((name) => /\w+(?=\s*$)/.exec(name) ?? []);
  const lines = [
    ...commandLines(await import(join(root, "src/cli/table.ts"))),
    ...routeLines(JSON.parse(read("schemas/openapi.json"))),
    ...["cli-config", "harness-config"].flatMap((name) =>
      schemaLines(name, JSON.parse(read(`schemas/${name}.schema.json`))),
    ),
    ...[...events].map(([, name]) => `event ${name}`),
    ...exported.map((name) => `export ${name}`),
    ...["commands", "loops", "templates"].flatMap((dir) =>
      readdirSync(join(root, dir)).map((file) => `${dir}/${file}`),
    ),
  ];
  return [...new Set(lines)];
}
