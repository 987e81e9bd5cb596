import type { ItemDetail } from "../../src/engine/views.js";
import { useViewer } from "../data/use-read.js";
import { Inline } from "../text/markdown.js";
import { Fold } from "../ui/fold.js";
import { words } from "../words.js";
import { Arming } from "./arming.js";
import { Asked } from "./asked.js";
import { Goal } from "./goal.js";
import { Moved } from "./moved.js";
import { Reply } from "./reply.js";
import { Selection } from "./selection.js";
import { type ActProps, PANEL_ID } from "./use-answer.js";

function Status({ item }: { item: ItemDetail }) {
  if (item.status === "unarmed") return <h2>{words.act.start}</h2>;
  const mergeable = item.status === "complete" && item.ref.startsWith("local:") && item.branch;
  return (
    <>
      <h2>
        <Inline text={item.activity ?? words.status[item.status]} />
      </h2>
      {item.isUnmerged && <p className="muted">{words.act.unmerged}</p>}
      {mergeable && (
        <>
          <p className="muted">{words.act.merge}</p>
          <pre>git merge {item.latestBranch ?? item.branch}</pre>
        </>
      )}
    </>
  );
}

function Answer(props: ActProps) {
  const { asks, status } = props.item;
  if (!useViewer().authorized) return <p className="muted">{words.act.notAuthorized}</p>;
  if (asks?.kind === "selection") return <Selection {...props} />;
  if (asks?.kind === "goal") return <Goal {...props} />;
  if (status === "unarmed") return <Arming {...props} />;
  if (status === "complete" || status === "closed" || status === "stopped") {
    return (
      <Fold summary={words.act.again}>
        <Arming {...props} />
      </Fold>
    );
  }
  return <Reply {...props} />;
}

/** `description` is that of the item's current node. */
export function ActionPanel({ description, ...props }: ActProps & { description?: string | null }) {
  const { item, review } = props;
  return (
    <section
      id={PANEL_ID}
      tabIndex={-1}
      className={`card padded action ${item.needsMe ? "asking" : ""}`}
      aria-label={item.needsMe ? words.act.needsYou : "Act"}
    >
      {item.asks ? <Asked item={item} asks={item.asks} description={description} /> : <Status item={item} />}
      {!review.draft.dialog && <Moved item={item} review={review} />}
      <Answer key={review.seen.request} {...props} />
    </section>
  );
}
