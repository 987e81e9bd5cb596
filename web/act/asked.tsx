import type { ItemDetail, ThreadComment } from "../../src/engine/views.js";
import { gateQuestion } from "../../src/process/words/status.js";
import { shortCommit } from "../format.js";
import { Inline, Markdown } from "../text/markdown.js";
import { AskBadge } from "../ui/badges.js";
import { Fold } from "../ui/fold.js";
import { Time } from "../ui/time.js";
import { words } from "../words.js";

/** What the-loop has said since it asked, and its answer to a reply that decided nothing. */
function exchange(comments: ThreadComment[], since: string) {
  // A forge gives times in whole seconds.
  const asked = comments.findIndex(({ own, at }) => own && at.slice(0, 19) >= since.slice(0, 19));
  const from = comments.slice(asked < 0 ? comments.findLastIndex(({ own }) => own) : asked);
  const replied = from.findIndex(({ own, at }) => !own && at > since);
  const request = (replied < 0 ? from : from.slice(0, replied)).filter(({ own }) => own);
  const last = from.at(-1);
  return { request, answer: replied >= 0 && last?.own ? last : undefined };
}

interface Props {
  item: ItemDetail;
  asks: NonNullable<ItemDetail["asks"]>;
  description?: string | null;
}

export function Asked({ item, asks: { kind, since, summary }, description }: Props) {
  const reviewing = kind === "approval" || kind === "review";
  const { request, answer } = exchange(item.comments, since);
  return (
    <>
      <header>
        <AskBadge kind={kind} />
        <span className="facts">
          {reviewing && item.commit && <span title="The commit under review">{shortCommit(item.commit)}</span>}
          <Time at={since} />
        </span>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it. */}
      <div className="stack scrolls" tabIndex={0}>
        <h2>
          <Inline text={kind === "escalation" ? (summary.split(". ")[0] ?? "") : summary} />
        </h2>
        {kind === "approval" && description && (
          <p>
            <Inline text={gateQuestion(description)} />
          </p>
        )}
        {item.settled && kind !== "selection" && kind !== "goal" && (
          <Fold key={since} summary={words.act.request} startsOpen={kind !== "approval"}>
            <Markdown text={request.map(({ body }) => body).join("\n\n")} />
          </Fold>
        )}
        {answer && (
          <Fold key={answer.id} summary={words.act.answer} startsOpen>
            <Markdown text={answer.body} />
          </Fold>
        )}
      </div>
    </>
  );
}
