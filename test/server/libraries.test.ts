import { build } from "esbuild";
import { expect, test } from "vitest";

const ONLY_WHEN_NEEDED = [
  ...["pg", "pg-boss", "openid-client", "proxy-chain", "selfsigned", "undici", "prom-client"],
  ...["@modelcontextprotocol/server", "@clack/prompts"],
];

test("a daemon that serves its API has loaded no library that only some set-ups need", async () => {
  const entryPoints = [
    "src/cli/command-line.ts",
    "src/cli/commands/start.ts",
    "src/server/daemon.ts",
    "src/server/api/app.ts",
  ];
  const options = { bundle: true, write: false, metafile: true, packages: "external", format: "esm" } as const;
  const { metafile } = await build({ entryPoints, outdir: "unused", platform: "node", splitting: true, ...options });
  const loaded = new Set(entryPoints);
  for (const file of loaded)
    for (const { path, kind } of metafile.inputs[file]?.imports ?? []) if (kind !== "dynamic-import") loaded.add(path);
  expect([...loaded]).toEqual(expect.arrayContaining(["hono", "kysely"]));
  expect(ONLY_WHEN_NEEDED.filter((name) => loaded.has(name))).toEqual([]);
});
