import type { RepoConfig } from "../../process/facts.js";
import type { Loop } from "../../process/loop.js";
import type { Rules } from "../../process/rules.js";
import type { Health } from "../views.js";
import type { Agents } from "./agents.js";
import type { Notifier } from "./notifier.js";
import type { Source } from "./source.js";
import type { Store } from "./store.js";
import type { Files, Site, Workspace } from "./workspace.js";

/** Caps how many turns and test runs are under way, first come first served. */
export interface Slots {
  /** Gives the function that frees the slot. `onQueued` is called if there is none free at once. */
  take(signal: AbortSignal, onQueued: () => void): Promise<() => void>;
}

/** What a webhook says is worth reading at once. */
export interface Hint {
  pulls: number[];
  /** Something happened that may concern any pull request. */
  checks: boolean;
}

/** What the operations ask of whatever polls the forges. */
export interface Reads {
  /** A read that begins after this call. Does nothing for a local repository. */
  read(repo: string, hint?: Hint): Promise<void>;
  health(repo: string): Health["repos"][number] | Promise<Health["repos"][number]>;
}

/** Everything that the engine needs from outside. */
export interface Ports {
  rules: Rules;
  store: Store;
  source(name: string): Source;
  workspace(site: Site): Workspace;
  agents: Agents;
  /** The disk under the home. `makeRoom` gives up some space that was held back, if there is none left. */
  disk?: { isFull(): boolean; makeRoom(): void };
  slots: Slots;
  notifiers: Record<string, Notifier>;
  repoConfig: {
    file: string;
    parse(text: string, name: string, loops?: Loop[]): RepoConfig;
    /** The file for a repository that has none. */
    suggest(read: (paths: string[]) => Promise<Files>): Promise<string>;
  };

  template(name: string): string;
  protectedPaths: string[];
  limits: { turnsPerItem: number | null; usdPerItem: number | null; usdPerDay: number | null; fileMb?: number };
  /** For each loop that has the `opened` trigger. */
  openedLimits: { perHour: number; usdPerDay: number };
  /** Values that must appear in nothing that we post or store. */
  secrets: string[];
  log(level: "info" | "warn" | "error", message: string, fields?: object): void;
}
