import { GraphQLError } from "graphql";

const COMPARATORS = {
  eq: (value, wanted) => value === wanted,
  gte: (value, least) => Date.parse(value) >= Date.parse(least),
  eqIgnoreCase: (value, wanted) => value.toLowerCase() === wanted.toLowerCase(),
  containsIgnoreCase: (value, part) => value.toLowerCase().includes(part.toLowerCase()),
};

const matches = (value, filter) =>
  Object.entries(filter).every(([key, wanted]) => {
    if (key === "or") return wanted.some((each) => matches(value, each));
    if (value == null) return false;
    if (key in COMPARATORS) return COMPARATORS[key](value, wanted);
    if (!(key in value)) throw new Error(`The stand-in cannot filter by ${key}`);
    return matches(value[key], wanted);
  });

/** A connection over what `all` gives, oldest first. Like Linear's, it lists the newest first. */
export const connection =
  (all) =>
  ({ filter = {}, first = 50, after, includeArchived }) => {
    if (first > 250)
      throw new GraphQLError("first must not be greater than 250", { extensions: { type: "invalid input" } });
    const found = all()
      .filter((each) => (includeArchived || !each.archivedAt) && matches(each, filter))
      .reverse();
    const from = found.findIndex(({ id }) => id === after) + 1;
    const nodes = found.slice(from, from + first);
    return { nodes, pageInfo: { hasNextPage: from + first < found.length, endCursor: nodes.at(-1)?.id ?? null } };
  };
