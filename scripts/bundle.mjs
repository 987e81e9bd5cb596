import { readFileSync } from "node:fs";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const common = {
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => name !== "zod"),
  metafile: true,
  logLevel: "warning",
};

/** The `the-loop` command is one small file, which loads no other until it knows which it needs. */
const launcher = (outdir) =>
  build({
    ...common,
    entryPoints: { cli: "src/cli/main.ts" },
    outdir,
    external: ["./command-line.js", "./commands/*"],
  });

const program = (outdir) =>
  build({
    ...common,
    entryPoints: {
      "command-line": "src/cli/command-line.ts",
      index: "src/index.ts",
      "artifact-worker": "src/engine/artifact-worker.ts",
      "demo-agent": "src/agents/demo/main.ts",
    },
    outdir,
    splitting: true,
    // Node keeps the source in memory. Names stay as they are, so that a stack trace can be read.
    minifyWhitespace: true,
    lineLimit: 120,
    // Bundled CommonJS libraries call require() for Node's own modules.
    banner: {
      js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
    },
  });

/** Bundles the program into `outdir`, which must sit directly under the package root (see src/assets.ts). */
export const bundle = (outdir) => Promise.all([launcher(outdir), program(outdir)]);
