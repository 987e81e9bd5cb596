import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Dispatcher, dispatchLocally } from "../engine/dispatcher.js";
import type { Engine } from "../engine/engine.js";
import { Intake } from "../engine/intake/intake.js";
import type { Ports, Reads } from "../engine/ports/ports.js";
import { LoopError } from "../errors.js";
import { itemsPath } from "../workspace/layout.js";
import type { Database } from "./schema.js";
import { openSqlite } from "./sqlite.js";
import { createStore } from "./store.js";
import { words } from "./words.js";

export interface BackingOptions extends Pick<Ports, "workspace" | "agents" | "log"> {
  home: string;
  env: NodeJS.ProcessEnv;
  daemon: boolean;
  slots: number;
  pollMs: number;
}

/** All that differs between one machine on SQLite and many on PostgreSQL. */
export interface Backing {
  db: Database;
  /** Empty on SQLite. */
  machine: string;
  ports: Pick<Ports, "store" | "workspace" | "agents">;
  /** Sets the engine to work. */
  serve(
    engine: Engine,
  ): Promise<{ dispatcher: Dispatcher; intake: Reads & Pick<Intake, "watch" | "unwatch" | "nudge" | "close"> }>;
  close(): Promise<void>;
}

export const storePath = (home: string): string => join(home, "store.db");

/** Checked before SQLite opens the file, which would take it for a new store and delete its log. */
function refuseLostStore(home: string): void {
  const [path, items] = [storePath(home), itemsPath(home)];
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size || !existsSync(items) || readdirSync(items).length === 0) return;
  throw new LoopError("refused", words.lost(path, size === 0, items));
}

export async function standAlone({ home, daemon, pollMs, workspace, agents }: BackingOptions): Promise<Backing> {
  refuseLostStore(home);
  const db = await openSqlite(storePath(home));
  return {
    db,
    machine: "",
    ports: { store: createStore(db), workspace, agents },
    serve: async (engine) => ({
      dispatcher: await dispatchLocally(engine, daemon),
      intake: new Intake(engine, pollMs),
    }),
    close: () => db.destroy(),
  };
}
