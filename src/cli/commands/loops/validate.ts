import { resolve } from "node:path";
import { loadCatalog, loopFilesIn, loopsDirOf } from "../../../config/loops/catalog.js";
import { homeOf, loadConfig } from "../../../config/operator.js";
import type { Options } from "../../options.js";
import { plain, printResult } from "../../output.js";
import { words } from "../../words.js";

export default async function validate(options: Options, given?: string): Promise<number> {
  const { config } = loadConfig(process.env, options.config);
  const dir = loopsDirOf(config, homeOf(process.env));
  const own = loopFilesIn(dir);
  const files = given ? [resolve(given)] : own;
  // The file comes last, so that a clash with another loop is reported as its mistake.
  const catalog = loadCatalog(config, [...own.filter((file) => !files.includes(file)), ...files]);
  const mistakes = files.flatMap((file) => catalog.mistakes[file] ?? []);
  printResult(options, { ok: mistakes.length === 0, files, mistakes }, () => {
    if (files.length === 0) return plain(words.noOwnLoops(dir));
    return plain(files.flatMap((file) => catalog.mistakes[file] ?? words.validLoop(file)).join("\n"));
  });
  return mistakes.length > 0 ? 2 : 0;
}
