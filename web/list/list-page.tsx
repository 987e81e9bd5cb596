import { keepPreviousData } from "@tanstack/react-query";
import type { Item, ItemPage } from "../../src/engine/views.js";
import { type Filters, listLink } from "../data/route.js";
import { useRead, useViewer } from "../data/use-read.js";
import { count } from "../format.js";
import { Empty, Loaded, Notice } from "../ui/states.js";
import { words } from "../words.js";
import { FilterBar, NEEDS_ME, STATUSES } from "./filter-bar.js";
import { ItemRow } from "./item-row.js";

const PAGE_SIZE = 50;
/** A page outlasts a long review, so that Back finds its rows in place. */
const KEPT_MS = 3_600_000;
const GROUPS = ["needs", "others", "running", "rest"] as const;

function groupOf({ asks, needsMe, status }: Item): (typeof GROUPS)[number] {
  if (asks) return needsMe ? "needs" : "others";
  return status === "working" || status === "pending" || status === "waiting" ? "running" : "rest";
}

function Pager({ page, filters }: { page: ItemPage; filters: Filters }) {
  const { offset } = filters;
  return (
    <nav className="pager" aria-label="More work items">
      <span className="muted">
        {words.list.range(count(offset + 1), count(offset + page.items.length), count(page.total))}
      </span>
      {offset > 0 && (
        <a className="button" href={listLink({ ...filters, offset: Math.max(0, offset - PAGE_SIZE) })}>
          Previous
        </a>
      )}
      {page.next !== null && (
        <a className="button" href={listLink({ ...filters, offset: page.next })}>
          Next
        </a>
      )}
    </nav>
  );
}

function Groups({ page, filters }: { page: ItemPage; filters: Filters }) {
  const { operator } = useViewer();
  const narrowed = Object.values(filters).some(Boolean);
  if (page.items.length === 0) {
    return (
      <Empty says={narrowed ? words.list.noMatch : operator ? words.list.none : words.list.noneReadable}>
        {(narrowed || operator) && (
          <a className="button primary" href={narrowed ? "#/" : "#/new"}>
            {narrowed ? "Clear the filters" : "File a ticket"}
          </a>
        )}
      </Empty>
    );
  }
  return (
    <>
      {!narrowed && page.counts.needsMe === 0 && <Notice tone="good">{words.list.allClear}</Notice>}
      {GROUPS.map((group) => {
        const items = page.items.filter((item) => groupOf(item) === group);
        if (items.length === 0) return null;
        return (
          <section key={group} aria-labelledby={group} className={`group group-${group}`}>
            <h2 id={group}>{words.list.groups[group]}</h2>
            <ul className="card rows">
              {items.map((item) => (
                <ItemRow key={item.ref} item={item} />
              ))}
            </ul>
          </section>
        );
      })}
      {page.total > page.items.length && <Pager page={page} filters={filters} />}
    </>
  );
}

export function ListPage({ filters: { search, status, repo, offset } }: { filters: Filters }) {
  const filters = { search, status, repo, offset };
  const request = {
    search: search.trim() || undefined,
    status: STATUSES.find((known) => known === status),
    needsMe: status === NEEDS_ME || undefined,
    repo: repo || undefined,
    offset,
    limit: PAGE_SIZE,
  };
  const page = useRead<ItemPage>(["overview", "list", request], (operations) => operations.list(request), {
    placeholderData: keepPreviousData,
    gcTime: KEPT_MS,
  });
  return (
    <>
      <div className="list-head">
        <h1>Work items</h1>
        <FilterBar filters={filters} counts={page.isPlaceholderData ? undefined : page.data?.counts} />
      </div>
      <div className="stack wide" aria-busy={page.isPlaceholderData}>
        <Loaded query={page}>{(data) => <Groups page={data} filters={filters} />}</Loaded>
      </div>
    </>
  );
}
