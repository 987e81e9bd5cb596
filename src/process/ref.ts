export type TrackerKind = "github" | "gitea" | "local";

/**
 * A work item's name, `github:acme/shop#12`. An inner loop's adds its pull request, `github:acme/shop#12/pr-34`, and a
 * read-only loop's adds the loop, `github:acme/shop#12/ask`.
 */
export interface Ref {
  tracker: TrackerKind;
  /** `github:acme/shop` or `local:shop`. */
  repo: string;
  number: number;
  pull: number | null;
  readOnlyLoop: string | null;
}

export function parseRef(text: string): Ref | null {
  const match =
    /^((github|gitea|local):[^#\s]+)#([1-9]\d{0,8})(?:\/pr-([1-9]\d{0,8})|\/((?!pr-\d)[A-Za-z][\w-]*))?$/.exec(text);
  if (!match?.[1]) return null;
  const pull = match[4] ? Number(match[4]) : null;
  return {
    tracker: match[2] as TrackerKind,
    repo: match[1],
    number: Number(match[3]),
    pull,
    readOnlyLoop: match[5] ?? null,
  };
}

/** For refs that the product wrote itself. */
export function refOf(text: string): Ref {
  const ref = parseRef(text);
  if (!ref) throw new Error(`Not a work item's ref: ${text}`);
  return ref;
}

export const formatRef = (repo: string, number: number, pull: number | null = null): string =>
  `${repo}#${number}${pull ? `/pr-${pull}` : ""}`;

export const readOnlyRef = (ticket: string, loop: string): string => `${ticket}/${loop}`;

export const workItemId = (ref: string): string => `issue-${refOf(ref).number}`;

/** The ticket, or an inner loop's pull request. The local tracker has only tickets. */
export const threadOf = ({ tracker, number, pull }: Ref): number => (tracker === "local" ? number : (pull ?? number));
