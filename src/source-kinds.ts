/** How the sources of one kind are named, and where their pull requests are. */
interface SourceKind {
  /** What follows the colon, as a pattern and as it is shown to the operator. */
  name: { pattern: string; shown: string };
  /**
   * `among-tickets`: a pull request is a ticket too, and the two share their numbers.
   * `apart`: pull requests have numbers of their own.
   * `elsewhere`: it holds no code, and its tickets are known by a key such as `SHOP-12`.
   */
  pulls: "among-tickets" | "apart" | "elsewhere";
  /** People cannot tick a box in a comment of ours. */
  hasFixedBoxes?: true;
}

const PART = String.raw`(?!\.+(?:/|$))[\w.-]+`;
const OWNED = { pattern: `${PART}/${PART}`, shown: "owner/name" };
const NESTED = { pattern: `${PART}(?:/${PART})+`, shown: "group/name" };
export const KEY = { pattern: "[A-Z][A-Z0-9_]*", shown: "KEY" };

/** A pattern for the name of an item's folder and branch. */
export const WORK_ITEM_ID = String.raw`(?:issue|pr|${KEY.pattern})-[1-9]\d{0,8}`;

/** The kinds that the config can name. This file imports nothing, since every command reads refs. */
export const SOURCE_KINDS = {
  github: { name: OWNED, pulls: "among-tickets" },
  gitea: { name: OWNED, pulls: "among-tickets" },
  gitlab: { name: NESTED, pulls: "apart" },
  jira: { name: KEY, pulls: "elsewhere", hasFixedBoxes: true },
  linear: { name: KEY, pulls: "elsewhere", hasFixedBoxes: true },
} as const satisfies Record<string, SourceKind>;

const kinds = new Map<string, SourceKind>(Object.entries(SOURCE_KINDS));

/** Of a source's name, or of a ref. */
export const kindIn = (name: string): string => name.slice(0, name.indexOf(":"));

/** Of a source's name, or of a ref. Undefined if there is no such kind. */
export const pullsOf = (name: string): SourceKind["pulls"] | undefined =>
  kindIn(name) === "local" ? "among-tickets" : kinds.get(kindIn(name))?.pulls;

export const hasFixedBoxes = (kind: string): boolean => kinds.get(kind)?.hasFixedBoxes ?? false;

export const KEYED_KINDS = [...kinds.keys()].filter((kind) => kinds.get(kind)?.pulls === "elsewhere");
