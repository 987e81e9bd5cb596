import { existsSync } from "node:fs";
import { homeOf, loadConfig } from "../../config/operator.js";
import { LoopError } from "../../errors.js";
import { tryLock } from "../../server/lock.js";
import { storePath } from "../../store/backing.js";
import { moveStore } from "../../store/postgres/move.js";
import { openPostgres } from "../../store/postgres/open.js";
import { words } from "../../store/postgres/words.js";
import { openSqlite } from "../../store/sqlite.js";
import type { Options } from "../options.js";
import { printResult, warn } from "../output.js";

export default async function move(options: Options): Promise<void> {
  const { env } = process;
  const home = homeOf(env);
  const path = storePath(home);
  const variable = loadConfig(env, options.config).config.database.urlEnv;
  if (!variable) throw new LoopError("misuse", words.noTarget);
  if (!existsSync(path)) throw new LoopError("refused", words.noSource(path));
  // The lock is kept until the process ends.
  if (!tryLock(home)) throw new LoopError("refused", words.sourceHeld);

  const source = await openSqlite(path);
  const postgres = await openPostgres({ variable, env, daemon: false, log: (_, message) => warn(message) });
  try {
    const items = await moveStore(source, postgres, home, env);
    printResult(options, { items }, () => words.moved(items, postgres.name, path));
  } finally {
    await Promise.all([source.destroy(), postgres.close()]);
  }
}
