import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";

const require = createRequire(import.meta.url);
const schema = require("@atlaskit/adf-schema/dist/json-schema/v1/full.json");
const validate = new Ajv({ strict: false }).compile(schema);

/** Why Jira would refuse this document, by Atlassian's own schema. Null if it would not. */
export function adfProblem(doc) {
  if (JSON.stringify(doc).length > 32_767) return "CONTENT_LIMIT_EXCEEDED";
  return validate(doc) ? null : `INVALID_INPUT ${JSON.stringify(validate.errors.at(-1))}`;
}

export const doc = (...content) => ({ type: "doc", version: 1, content });
export const node = (type, ...content) => ({ type, content });
export const text = (words, ...marks) => ({ type: "text", text: words, marks: marks.map((type) => ({ type })) });

/** What Jira's editor makes of plain typing. */
export const typed = (words) =>
  doc(...words.split("\n\n").map((part) => node("paragraph", ...(part ? [text(part)] : []))));

/** The words of a document, a line to each block. */
export const shown = (part) =>
  part.text ?? (part.content ?? []).map(shown).join(["paragraph", "heading"].includes(part.type) ? "" : "\n");
