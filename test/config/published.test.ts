// The schemas and the reference tables come from the Zod schemas. `npx vitest run test/config -u` writes them again.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { asset } from "../../src/assets.js";
import { jsonSchemaOf, keysOf } from "../../src/config/keys.js";
import { stepFormSchema } from "../../src/config/loops/schema.js";
import { shippedLoops } from "../../src/config/loops/shipped.js";
import { parseOperatorConfig } from "../../src/config/operator.js";
import { operatorSchema } from "../../src/config/operator-schema.js";
import { parseRepoConfig, repoSchema } from "../../src/config/repo.js";
import { stages } from "../../src/config/vocabulary.js";

const schemas = { "cli-config": jsonSchemaOf(operatorSchema), "harness-config": jsonSchemaOf(repoSchema) };
const manual = readFileSync(asset("docs/config.md"), "utf8");

function table(schema) {
  const shown = (value) => stringify(value, { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 });
  const rows = keysOf(schema)
    .filter((key) => key.schema.description)
    .map(({ path, schema }) => {
      const fallback = schema.default == null ? "none" : `\`${shown(schema.default).trim()}\``;
      const choices = schema.enum ? ` One of ${schema.enum.map((choice) => `\`${choice}\``).join(", ")}.` : "";
      return `| \`${path.join(".")}\` | ${fallback} | ${schema.description}${choices} |`;
    });
  return ["| Key | Default | Meaning |", "|---|---|---|", ...rows].join("\n");
}

it.each(Object.entries(schemas))("publishes the schema of %s, with every value described", async (name, schema) => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(asset(`schemas/${name}.schema.json`));
  expect(keysOf(schema).filter((key) => key.schema.type !== "object" && !key.schema.description)).toEqual([]);
});

it("lists every key in the manual", async () => {
  const fresh = manual.replace(
    /(<!-- keys: (\S+) -->\n).*?(?=<!-- end of keys)/gs,
    (_, opening, name) => `${opening}\n${table(schemas[name])}\n\n`,
  );
  for (const stage of stages(shippedLoops())) expect(manual).toContain(`\`${stage}\``);
  await expect(fresh).toMatchFileSnapshot(asset("docs/config.md"));
});

it("takes the manual's examples", () => {
  const [operator, repo] = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map((match) => match[1]);
  expect(parseOperatorConfig(operator, "example").agents.stages).toEqual({ design: "careful" });
  expect(parseRepoConfig(repo, "example").checks).toEqual({ implementation: ["npm run lint"] });
});

it("publishes the schema of a loop file", async () => {
  const schema = `${JSON.stringify(jsonSchemaOf(stepFormSchema), null, 2)}\n`;
  await expect(schema).toMatchFileSnapshot(asset("schemas/loop.schema.json"));
});
