import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument, visit } from "yaml";
import { asset } from "../../../assets.js";
import { type Catalog, catalogOf, loopsDirOf } from "../../../config/loops/catalog.js";
import { ownLoopProblems } from "../../../config/loops/clashes.js";
import { filesOf } from "../../../config/loops/files.js";
import { stepFormSchema } from "../../../config/loops/schema.js";
import { homeOf, loadConfig } from "../../../config/operator.js";
import { readConfigFile } from "../../../config/parse.js";
import { LoopError } from "../../../errors.js";
import { compileLoop } from "../../../process/compile/compile.js";
import { loopIn } from "../../loops.js";
import type { Options } from "../../options.js";
import { printResult } from "../../output.js";
import { writeConfig } from "../../setup/files.js";
import { words } from "../../words.js";

/** What only one loop can have. */
const NOT_COPIED = ["alias", "command", "default", "on"];

/** The loop's file under another name, with its comments. Briefs in other files are written in, so that it stands alone. */
function copyOf(catalog: Catalog, from: string, name: string): string {
  const loop = loopIn(catalog, from);
  const file = catalog.entries.find((entry) => entry.loop === loop)?.file ?? "";
  const document = parseDocument(readConfigFile(file).replace(/^\uFEFF?# yaml-language-server:.*\r?\n/, ""));
  const items = document.contents && "items" in document.contents ? document.contents.items : [];
  for (const key of NOT_COPIED) document.delete(key);
  document.set("name", name);
  const at = items.findIndex((pair) => "key" in pair && String(pair.key) === "name") + 1;
  items.splice(at, 0, document.createPair("on", { keyword: `the-loop ${name}` }) as never);
  visit(document, {
    Pair(_, pair) {
      if (String(pair.key) !== "brief") return;
      Object.assign(pair, document.createPair("agent", filesOf(file).beside(String(pair.value))));
    },
  });
  return document.toString({ lineWidth: 120 });
}

export default async function create(options: Options & { from?: string }, name: string): Promise<void> {
  const { config } = loadConfig(process.env, options.config);
  const home = homeOf(process.env);
  const catalog = catalogOf(config, home);
  const file = join(loopsDirOf(config, home), `${name}.yaml`);
  const text = options.from
    ? copyOf(catalog, options.from, name)
    : readFileSync(asset("loops/new/starting-point.yaml"), "utf8").replaceAll("NAME", () => name);

  const misspelt = stepFormSchema.shape.name.safeParse(name).error?.issues[0]?.message;
  if (misspelt) throw new LoopError("misuse", words.notLoopName(misspelt));
  const [taken] = ownLoopProblems(
    compileLoop({ version: 2, name, steps: [] }, filesOf(file)).loop,
    catalog.loops,
    config,
  );
  if (taken) throw new LoopError("misuse", `${taken.message}.`);
  if (existsSync(file)) throw new LoopError("misuse", words.loopExists(file));

  writeConfig(file, "loop", text, []);
  printResult(options, { name, file }, () => words.wroteLoop(name, file));
}
