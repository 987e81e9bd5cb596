// npm run bench -- [--write] [row…]. The method is in docs/performance.md.
import { mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import { runnerImport } from "vite";
import { bundle } from "../scripts/bundle.mjs";
import { report, writeToDocs } from "./report.mjs";

/** Each file's default export measures, and gives lines for the table. */
const ROWS = {
  help: "rows/help.ts",
  check: "rows/check.ts",
  reply: "rows/reply.ts",
  handover: "rows/handover.ts",
  panel: "rows/panel.ts",
  checkout: "rows/checkout.ts",
  webhooks: "rows/webhooks.ts",
  waiting: "rows/waiting.ts",
  prompt: "rows/prompt.ts",
  polling: "rows/polling.ts",
  sources: "rows/sources.ts",
  machines: "rows/machines.ts",
  relay: "rows/relay.ts",
  warm: "rows/warm.ts",
  pause: "rows/pause.ts",
};

const { values, positionals } = parseArgs({ options: { write: { type: "boolean" } }, allowPositionals: true });
if (positionals.some((name) => !Object.hasOwn(ROWS, name)) || (values.write && positionals.length > 0)) {
  console.error(`Give --write alone, or some of these rows: ${Object.keys(ROWS).join(", ")}.`);
  process.exit(2);
}

const here = (file) => join(import.meta.dirname, file);
const folder = resolve(mkdtempSync(".test-build-"));
process.env.THE_LOOP_TEST_BUILD = folder;
// Every scratch folder and daemon is cleared away by its own listener for the exit.
process.setMaxListeners(0);
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
await bundle(folder);
buildSync({ entryPoints: [here("agent.ts")], outfile: join(folder, "agent.cjs"), bundle: true, platform: "node" });

const lines = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
  const began = Date.now();
  const { module } = await runnerImport(here(ROWS[name]), {
    resolve: { alias: { vitest: here("without-vitest.ts") } },
  });
  lines.push(...(await module.default()));
  console.error(`${name} took ${Math.round((Date.now() - began) / 1000)} s`);
}
console.log(report(lines));
if (values.write) writeToDocs(lines);
