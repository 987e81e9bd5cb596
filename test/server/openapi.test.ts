import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openApiDocument, v1 } from "../../src/server/api/v1.js";

const document = openApiDocument(v1(new AbortController().signal));

test("the committed OpenAPI file is what the routes give", async () => {
  await expect(`${JSON.stringify(document, null, 2)}\n`).toMatchFileSnapshot("../../schemas/openapi.json");
});

test("the manual lists exactly the routes", () => {
  const listed = [...readFileSync("docs/api.md", "utf8").matchAll(/^\| `((?:GET|POST) \S+)`/gm)].map((row) => row[1]);
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(listed.sort()).toEqual(routes.sort());
});
