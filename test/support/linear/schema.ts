import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { buildSchema } from "graphql";

/**
 * Linear's schema. Its npm package lacks schema.graphql, but has the TypeScript that was generated from it, and that is
 * turned back here. To test with the file itself, from github.com/linear/linear, put its path in LINEAR_SCHEMA.
 */
export const schema = buildSchema(
  process.env.LINEAR_SCHEMA ? readFileSync(process.env.LINEAR_SCHEMA, "utf8") : fromTypes(declarations()),
  { assumeValid: true, noLocation: true },
);

function declarations() {
  const dist = dirname(createRequire(import.meta.url).resolve("@linear/sdk"));
  const file = readdirSync(dist).find((name) => /^index-.*\.d\.mts$/.test(name));
  return readFileSync(join(dist, file), "utf8").replace(/\/\*\*.*?\*\//gs, "");
}

/** The types that can be reached from `Query` and `Mutation`. An interface becomes an object type. */
function fromTypes(source) {
  const byName = (pattern) => new Map([...source.matchAll(pattern)].map(([, name, body]) => [name, body]));
  const objects = byName(/^type (\w+) = (?:\w+ & )*\{\n(.*?)^\};/gms);
  const enums = byName(/^declare enum (\w+) \{(.*?)\}/gms);
  const unions = byName(/^type (\w+) = (\w+(?: \| \w+)*);/gm);
  const reached = new Map(Object.entries({ Query: "type", Mutation: "type" }));
  const scalars = new Set();

  function typeOf(written, kind) {
    const [, wrapper, inner] = /^(\w+)<(.*)>$/.exec(written) ?? [];
    if (wrapper) return wrapper === "Array" ? `[${typeOf(inner, kind)}]!` : typeOf(inner, kind).slice(0, -1);
    const scalar = /^Scalars\["(\w+)"\]/.exec(written)?.[1];
    if (!scalar) reached.set(written, kind);
    else if (!/^(ID|String|Boolean|Int|Float)$/.test(scalar)) scalars.add(scalar);
    return `${scalar ?? written}!`;
  }

  function fieldsOf(name, kind) {
    return [...objects.get(name).matchAll(/^\s*([a-z]\w*)(\??): (.*);/gm)].map(([, field, optional, written]) => {
      const takes = `${name}${field[0].toUpperCase()}${field.slice(1)}Args`;
      const type = typeOf(written, kind);
      return `${field}${objects.has(takes) ? `(${fieldsOf(takes, "input")})` : ""}: ${optional ? type.replace(/!$/, "") : type}`;
    });
  }

  const definitions = [];
  for (const [name, kind] of reached) {
    const members = unions.get(name)?.split(" | ");
    if (members)
      definitions.push(`union ${name} = ${members.map((each) => typeOf(each, kind).slice(0, -1)).join("|")}`);
    else if (enums.has(name)) definitions.push(`enum ${name} { ${enums.get(name).match(/(?<== ")\w+/g)} }`);
    else definitions.push(`${kind} ${name} { ${fieldsOf(name, kind)} }`);
  }
  return [...definitions, ...[...scalars].map((name) => `scalar ${name}`)].join("\n");
}
