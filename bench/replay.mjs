// node bench/replay.mjs <repository> --test COMMAND [--setup COMMAND] [--report GLOB] [--commits N] [--to REF] [--read PATH…]
// Judges a repository's own commits, each against its parent, and counts the cautions. The method is in docs/evidence.md.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { runnerImport } from "vite";

const text = { type: "string" };
const { values, positionals } = parseArgs({
  options: {
    ...{ test: text, setup: text, report: text },
    commits: { ...text, default: "50" },
    to: { ...text, default: "HEAD" },
    read: { ...text, multiple: true, default: [] },
  },
  allowPositionals: true,
});
if (positionals.length !== 1 || !values.test || !(Number(values.commits) > 0)) {
  console.error("Give a repository's path and --test, and for --commits a number.");
  process.exit(2);
}

const { module } = await runnerImport(join(import.meta.dirname, "replay.ts"));
await module.replay({
  ...values,
  repository: resolve(positionals[0]),
  home: mkdtempSync(join(tmpdir(), "the-loop-replay-")),
});
