import { useEffect } from "react";
import type { Item, Viewer } from "../src/engine/views.js";
import { refusal } from "./data/access.js";
import { useConnection } from "./data/connection.js";
import { type Route, useAddress } from "./data/route.js";
import { useStore } from "./data/store.js";
import { usePlace } from "./data/use-place.js";
import { useRead, ViewerContext } from "./data/use-read.js";
import { HealthPage } from "./health/health-page.js";
import { ItemPage } from "./item/item-page.js";
import { ListPage } from "./list/list-page.js";
import { LoopsPage } from "./loops/loops-page.js";
import { NewTicket } from "./new-ticket.js";
import { StatsPage } from "./stats/stats-page.js";
import { TopBar } from "./top-bar.js";
import { Empty, Loaded, Notice } from "./ui/states.js";
import { words } from "./words.js";

function Page({ route, viewer, waiting }: { route: Route; viewer: Viewer; waiting: Item[] }) {
  switch (route.page) {
    case "list":
      return <ListPage filters={route} />;
    case "item":
      return <ItemPage key={route.ref} workItem={route.ref} next={waiting.find(({ ref }) => ref !== route.ref)} />;
    case "stats":
      return <StatsPage days={route.days} repo={route.repo} />;
    case "loops":
      return <LoopsPage name={route.name} />;
    case "health":
      return viewer.operator ? <HealthPage /> : <Empty says={words.operatorsOnly} />;
    case "new":
      return viewer.operator ? <NewTicket /> : <Empty says={words.operatorsOnly} />;
  }
}

function useTitle(title: string) {
  useEffect(() => {
    document.title = title;
    return () => {
      document.title = "the-loop";
    };
  }, [title]);
}

export function Shell() {
  const { route, visit } = useAddress();
  const online = useStore(useConnection().online);
  const refused = useStore(refusal);
  const viewer = useRead(["overview", "viewer"], (operations) => operations.viewer());
  const waiting = useRead(["overview", "needs me"], (operations) => operations.list({ needsMe: true, limit: 2 })).data;
  const needs = waiting?.total ?? 0;
  useTitle(`${needs ? `(${needs}) ` : ""}${route.page === "item" ? `${route.ref} · ` : ""}the-loop`);

  return (
    <>
      <TopBar page={route.page} needs={needs} viewer={viewer.data} online={online} />
      <main ref={usePlace(visit)} tabIndex={-1} className={`page page-${route.page}`}>
        {refused && (
          <Notice tone="warn" action={["Dismiss", () => refusal.set(null)]}>
            {refused} {words.signIn.still}
          </Notice>
        )}
        <Loaded query={viewer}>
          {(data) => (
            <ViewerContext value={data}>
              <Page route={route} viewer={data} waiting={waiting?.items ?? []} />
            </ViewerContext>
          )}
        </Loaded>
      </main>
    </>
  );
}
