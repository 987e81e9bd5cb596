import { LoopError, messageOf } from "../errors.js";

export const STATE_FILE = "graph-state.json";
export const LOG_FILE = "execution-log.md";

export interface NodeRecord {
  /** How often it was entered. */
  attempts: number;
  /** Empty until it is left. `skip` is a chain that had nothing to judge, and `skipped` a node that did not run. */
  outcome: string;
  enteredAt: string;
  exitedAt: string;
  lastBlock: string;
  forced: boolean;
  /** Who answered a gate, or what a pass is short of. */
  note?: string;
}

export interface Declaration {
  via: "selection" | "cli";
  token: string;
  by: string;
  reason: string;
  at: string;
}

export interface FrozenGraph {
  loop: string;
  workItem: string;
  surface: string;
  nodes: { id: string; phase: string; skipped: boolean; selectable: boolean; optIn: boolean }[];
}

/** A walk as reviewers and CI see it: the content of `graph-state.json`, version 1. */
export interface StateFile {
  version: 1;
  workItem: string;
  loop: string;
  /** Empty until the item is placed. */
  currentNode: string;
  nodes: Record<string, NodeRecord>;
  decisions: {
    arming?: { at: string; by: string; replaces?: { loop: string; armedAt: string; currentNode: string } };
    "phase-selection"?: { at: string; by: string; via: "checklist" | "comment"; surface: string; graph: FrozenGraph };
    "goal-definition"?: { at: string; by: string; goal: string; criteria: string[] };
  };
  skips: Record<string, Declaration>;
  optIns: Record<string, Declaration>;
  forced: { from: string; to: string; by: string; reason: string; at: string }[];
  parked: { node: string; reason: string; since: string } | null;
  completions: Record<string, unknown>;
  surface: "" | "work-item" | "pull-request";
  session: unknown;
}

export const emptyStateFile = (workItem: string, loop = ""): StateFile => ({
  version: 1,
  workItem,
  loop,
  currentNode: "",
  nodes: {},
  decisions: {},
  skips: {},
  optIns: {},
  forced: [],
  parked: null,
  completions: {},
  surface: "",
  session: null,
});

export const emptyNode = (): NodeRecord => ({
  attempts: 0,
  outcome: "",
  enteredAt: "",
  exitedAt: "",
  lastBlock: "",
  forced: false,
});

export const formatStateFile = (record: StateFile): string => `${JSON.stringify(record, null, 2)}\n`;

/** Anyone with push access can write this file. It is read by hand because `check` cannot afford to load Zod. */
export function parseStateFile(text: string, file: string, workItem: string): StateFile {
  const kind = (value: unknown) => (Array.isArray(value) ? "list" : value === null ? "null" : typeof value);
  const over = <T extends object>(defaults: T, value: unknown, where: string): T => {
    if (kind(value) !== "object") throw new Error(`${where} must be an object`);
    const given = Object.entries(value as object).filter(([, field]) => field !== null);
    for (const [key, field] of given) {
      const wanted = Object.hasOwn(defaults, key) ? kind(defaults[key as keyof T]) : "null";
      if (wanted !== "null" && wanted !== kind(field)) throw new Error(`"${key}" in ${where} must be a ${wanted}`);
    }
    return { ...defaults, ...Object.fromEntries(given) };
  };
  const each = <T extends object>(defaults: T, table: Record<string, unknown>) =>
    Object.fromEntries(Object.entries(table).map(([id, value]) => [id, over(defaults, value, `"${id}"`)]));

  try {
    const record = over(emptyStateFile(workItem), JSON.parse(text), "the file");
    if (record.version !== 1) throw new Error(`it is version ${record.version}, and this release reads version 1`);
    const declaration: Declaration = { via: "selection", token: "", by: "", reason: "", at: "" };
    return {
      ...record,
      nodes: each(emptyNode(), record.nodes),
      skips: each(declaration, record.skips),
      optIns: each(declaration, record.optIns),
      forced: record.forced.map((force) => over({ from: "", to: "", by: "", reason: "", at: "" }, force, '"forced"')),
      parked: kind(record.parked) === "object" ? record.parked : null,
    };
  } catch (error) {
    throw new LoopError("misuse", `${file} cannot be read: ${messageOf(error)}. Restore it from git.`);
  }
}
