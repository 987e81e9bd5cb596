import type { Checklist } from "../../src/engine/review-view.js";
import { useConnection } from "../data/connection.js";
import { type Key, useRead } from "../data/use-read.js";
import { Choice } from "../ui/field.js";
import { Form } from "../ui/form.js";
import { Loaded, Problem } from "../ui/states.js";
import { words } from "../words.js";
import { type ActProps, useAnswer } from "./use-answer.js";

/** The ticks are those on the ticket, where anyone may change them, but for the boxes that were changed here. */
export function Selection({ item, review }: ActProps) {
  const { send, blocked, error } = useAnswer(review);
  const { queries } = useConnection();
  const key: Key = ["slow", item.ref, item.request, "checklist"];
  const checklist = useRead(key, (operations) => operations.checklist({ workItem: item.ref }), { gcTime: 0 });
  const { ticks } = review.draft;
  const listOf = ({ boxes }: Checklist) =>
    boxes.map(({ id, ticked }) => `- [${(ticks[id] ?? ticked) ? "x" : " "}] ${id}`).join("\n");

  const execute = (shown: Checklist) =>
    send(async (operations, keyed) => {
      const now = await operations.checklist({ workItem: item.ref });
      queries.setQueryData(key, now);
      if (listOf(now) !== listOf(shown)) throw new Error(words.act.ticksChanged);
      const request = review.seen.request ?? "";
      await operations.answer(keyed({ workItem: item.ref, request, verdict: "selected", remarks: listOf(now) }));
    });

  return (
    <Loaded query={checklist}>
      {(shown) => (
        <Form onSend={() => execute(shown)}>
          <fieldset className="scrolls">
            <legend className="unseen">Phases</legend>
            {shown.boxes.map(({ id, description, ticked }) => (
              <Choice
                key={id}
                type="checkbox"
                value={id}
                hint={description}
                checked={ticks[id] ?? ticked}
                onChange={({ target }) => review.edit({ ticks: { ...ticks, [id]: target.checked } })}
              />
            ))}
            <small>
              {words.act.always}: {shown.always.join(", ")}.
            </small>
          </fieldset>
          <Problem>{error}</Problem>
          <button type="submit" className="button primary" disabled={blocked}>
            Execute
          </button>
        </Form>
      )}
    </Loaded>
  );
}
