import type { Item } from "../../src/engine/views.js";
import { itemLink } from "../data/route.js";
import { cost } from "../format.js";
import { Inline } from "../text/markdown.js";
import { AskBadge, StatusBadge } from "../ui/badges.js";
import { Time } from "../ui/time.js";

export function ItemRow({ item }: { item: Item }) {
  const line = item.asks?.summary ?? item.activity;
  return (
    <li>
      <a className="row" href={itemLink(item.ref)}>
        <span className="row-text">
          <strong>{item.title}</strong>
          {line && (
            <span className="row-line">
              <Inline text={line} />
            </span>
          )}
          <span className="facts">
            <span>{item.ref}</span>
            {item.currentNode && item.status !== "complete" && <span>{item.currentNode}</span>}
            {item.pullRequest && <span>PR #{item.pullRequest.number}</span>}
            {item.usage && item.usage.usd !== null && <span>{cost(item.usage)}</span>}
          </span>
        </span>
        <span className="row-badge">
          {item.asks ? <AskBadge kind={item.asks.kind} /> : <StatusBadge status={item.status} />}
        </span>
        <Time at={item.asks?.since ?? item.updatedAt} />
      </a>
    </li>
  );
}
