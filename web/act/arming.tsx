import type { LoopEntry } from "../../src/engine/views.js";
import { refOf } from "../../src/process/ref.js";
import { useRead } from "../data/use-read.js";
import { Choice } from "../ui/field.js";
import { Form } from "../ui/form.js";
import { Loaded, Problem } from "../ui/states.js";
import { loopName, words } from "../words.js";
import { type ActProps, useAnswer } from "./use-answer.js";

/** It is offered first, and chosen unless the person picks another. */
const SIMPLEST = "pdlc-adhoc-loop";

export const useLoops = () => useRead(["slow", "loops"], (operations) => operations.loops());

/**
 * Its field, `keyword`, is the comment that arms the chosen loop. A loop that has none is not offered, and nor is one
 * that is for other repositories than `repo`, or one that needs a pull request where there is none.
 * A local ticket that is yet to be filed has no `repo`, and need not be started.
 */
export function LoopChoice({ repo, hasPull = false }: { repo?: string; hasPull?: boolean }) {
  const isHere = (name: string) => (repo ? name.toLowerCase() === repo.toLowerCase() : name.startsWith("local:"));
  const isOffered = ({ on, armedOn }: LoopEntry) =>
    (hasPull || armedOn.includes("ticket")) && (on.repos?.some(isHere) ?? true);
  return (
    <Loaded query={useLoops()}>
      {(loops) => (
        <fieldset className="loop-choice">
          <legend>Loop</legend>
          {loops
            .filter(isOffered)
            .flatMap(({ name, description, on }) => (on.keyword ? { name, description, keyword: on.keyword } : []))
            .sort((a, b) => Number(b.name === SIMPLEST) - Number(a.name === SIMPLEST))
            .map(({ name, description, keyword }, at) => (
              <Choice
                key={name}
                type="radio"
                name="keyword"
                value={keyword}
                label={loopName(name)}
                hint={description}
                defaultChecked={at === 0}
              />
            ))}
          {!repo && <Choice type="radio" name="keyword" value="" {...words.create.notYet} />}
        </fieldset>
      )}
    </Loaded>
  );
}

export function Arming({ item, review }: ActProps) {
  const { send, blocked, error } = useAnswer(review);
  return (
    <Form
      onSend={({ one }) =>
        send((operations, keyed) => operations.comment(keyed({ workItem: item.ref, body: one("keyword") })))
      }
    >
      <LoopChoice repo={refOf(item.ref).repo} hasPull={item.pullRequest !== null} />
      <Problem>{error}</Problem>
      <button type="submit" className="button primary" disabled={blocked}>
        Start
      </button>
    </Form>
  );
}
