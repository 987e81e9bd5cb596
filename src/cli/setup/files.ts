import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { asset } from "../../assets.js";

export interface Written {
  path: string;
  action: "created" | "updated" | "kept";
  changes: string[];
}

type SchemaName = "cli-config" | "harness-config" | "loop";

/** Editors look for the schema beside the file, so no address has to be published. */
const schemaLine = (name: SchemaName) => `# yaml-language-server: $schema=./${name}.schema.json\n`;

/** `text` is the whole file; one that exists is written only if there are `changes`. */
export function writeConfig(path: string, schema: SchemaName, text: string, changes: string[]): Written[] {
  const action = existsSync(path) ? (changes.length ? "updated" : "kept") : "created";
  if (action === "created") {
    mkdirSync(dirname(path), { recursive: true, mode: schema === "harness-config" ? undefined : 0o700 });
    writeFileSync(path, schemaLine(schema) + text, { flag: "wx" });
  } else if (action === "updated") writeFileSync(path, text);
  const usesSchema = readFileSync(path, "utf8").includes(schemaLine(schema).trim());
  return [{ path, action, changes }, ...(usesSchema ? copySchema(schema, dirname(path)) : [])];
}

function copySchema(name: SchemaName, folder: string): Written[] {
  const path = join(folder, `${name}.schema.json`);
  const schema = readFileSync(asset(`schemas/${name}.schema.json`), "utf8");
  const existed = existsSync(path);
  if (existed && readFileSync(path, "utf8") === schema) return [];
  // In a cloned repository it could be a link to a file of the operator's.
  rmSync(path, { force: true });
  writeFileSync(path, schema);
  return [{ path, action: existed ? "updated" : "created", changes: [] }];
}
