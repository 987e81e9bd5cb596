import { type ComponentProps, useEffect, useRef } from "react";
import type { Item, ItemPage } from "../../src/engine/views.js";
import { type Filters, listLink, replaceRoute } from "../data/route.js";
import { useViewer } from "../data/use-read.js";
import { count } from "../format.js";
import { Icon } from "../ui/icon.js";
import { words } from "../words.js";

export const STATUSES = Object.keys(words.status) as Item["status"][];

export const NEEDS_ME = "needs-me";

const counted = (name: string, amount: number | undefined) =>
  amount === undefined ? name : `${name} (${count(amount)})`;

export function RepoFilter(select: ComponentProps<"select">) {
  return (
    <select aria-label="Repository" {...select}>
      <option value="">Any repository</option>
      {useViewer().repos.map(({ repo }) => (
        <option key={repo}>{repo}</option>
      ))}
    </select>
  );
}

/** `counts` are of the items that the search and the repository leave. */
export function FilterBar({ filters, counts }: { filters: Filters; counts: ItemPage["counts"] | undefined }) {
  const search = useRef<HTMLInputElement>(null);
  const bind = (name: "search" | "status" | "repo") => ({
    value: filters[name],
    onChange: (event: { target: { value: string } }) =>
      replaceRoute(listLink({ ...filters, [name]: event.target.value, offset: 0 })),
  });

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "/" || event.target === search.current) return;
      event.preventDefault();
      search.current?.focus();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <search className="filters">
      <div className="search">
        <Icon name="search" />
        <input
          ref={search}
          type="search"
          aria-label="Search"
          placeholder="Search titles and refs"
          {...bind("search")}
        />
      </div>
      <select aria-label="Status" {...bind("status")}>
        <option value="">Any status</option>
        <option value={NEEDS_ME}>{counted(words.list.needsMe, counts?.needsMe)}</option>
        {STATUSES.map((status) => (
          <option key={status} value={status}>
            {counted(words.status[status], counts?.[status])}
          </option>
        ))}
      </select>
      <RepoFilter {...bind("repo")} />
    </search>
  );
}
