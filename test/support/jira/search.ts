import { refusal, zoned } from "./world.js";

const CLAUSES = [
  [/^project = "?(\w+)"?$/, (key) => (issue) => issue.project === key],
  // Only a bare number is taken, since a date would be in the account's zone.
  [/^updated >= (\d+)$/, (time) => (_, updated) => updated >= Number(time)],
  [/^creator = currentUser\(\)$/, (_, user) => (issue) => issue.creator === user],
] as const;

/** The index shows each update `world.lagSeconds` late. Pages are shorter than was asked for, as Jira's may be. */
export function search({ world, user, body: { jql, fields = [], maxResults = 50, nextPageToken } }) {
  const where = jql.replace(/\s*ORDER BY key( ASC)?$/i, "");
  if (!where) return refusal(400, "Unbounded JQL queries are not allowed here. Please add a search restriction.");
  const tests = where.split(" AND ").map((clause) => {
    const [pattern, test] = CLAUSES.find(([pattern]) => pattern.test(clause));
    return test(pattern.exec(clause)[1], user);
  });
  const indexed = (issue) => issue.updates.findLast((time) => time <= world.now() - world.lagSeconds * 1000);
  const found = world.issues.filter(
    (issue) => user && indexed(issue) && tests.every((test) => test(issue, indexed(issue))),
  );
  const from = nextPageToken ? Number(atob(nextPageToken)) : 0;
  const to = from + Math.min(maxResults, 50);
  const listed = (issue) =>
    fields.includes("updated")
      ? { id: issue.id, key: issue.key, fields: { updated: zoned(indexed(issue)) } }
      : { id: issue.id };
  const isLast = to >= found.length;
  return {
    body: { issues: found.slice(from, to).map(listed), isLast, ...(!isLast && { nextPageToken: btoa(`${to}`) }) },
  };
}
