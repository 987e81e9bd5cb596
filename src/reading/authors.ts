/** An entry is a login or a team, `org/team`. It holds on every tracker, unless it begins with `tracker:`. */
function namesAmong(entries: readonly string[], tracker: string): string[] {
  return entries.flatMap((entry) => {
    const colon = entry.indexOf(":");
    return colon >= 0 && login(entry.slice(0, colon)) !== login(tracker) ? [] : login(entry.slice(colon + 1));
  });
}

export const teamsAmong = (entries: readonly string[], tracker: string): string[] =>
  namesAmong(entries, tracker).filter((name) => name.includes("/"));

/** One spelling for each login on each tracker. */
export const accountOf = (tracker: string, name: string): string => `${tracker}:${login(name)}`;

export const accountsAmong = (entries: readonly string[], tracker: string): string[] =>
  namesAmong(entries, tracker).flatMap((name) => (name.includes("/") ? [] : accountOf(tracker, name)));

export const isSameLogin = (a: string, b: string): boolean => login(a) === login(b);

export function isAuthorized(author: string | null, tracker: string, users: readonly string[]): boolean {
  const name = login(author ?? "");
  return name !== "" && namesAmong(users, tracker).includes(name);
}

// Only ASCII is folded: full case folding would let the Kelvin sign pass for a "k".
function login(text: string): string {
  return text
    .trim()
    .replace(/^@/, "")
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}
