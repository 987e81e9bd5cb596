import type { ReactNode } from "react";
import type { ItemDetail } from "../../src/engine/views.js";
import { type Act, useAction } from "../data/use-action.js";
import type { Step } from "../item/graph-layout.js";
import type { Review } from "../item/use-review.js";
import { Dialog } from "../ui/dialog.js";
import { Choice, Field } from "../ui/field.js";
import { type Fields, Form } from "../ui/form.js";
import { Problem } from "../ui/states.js";
import { words } from "../words.js";
import { Moved } from "./moved.js";

interface Props {
  item: ItemDetail;
  review: Review;
  steps: Step[];
}

interface OverrideProps extends Omit<Props, "steps"> {
  says: { title: string; about: string };
  verb: string;
  act: (fields: Fields, common: { workItem: string; reason: string; currentNode: string | undefined }) => Act;
  children: ReactNode;
}

function Override({ item, review, says, verb, act, children }: OverrideProps) {
  const { run, busy, error } = useAction();
  const send = (fields: Fields, close: () => void) =>
    run(async (...connection) => {
      const common = { workItem: item.ref, reason: fields.one("reason"), currentNode: review.seen.node ?? undefined };
      await act(fields, common)(...connection);
      close();
      review.sent({ dialog: null });
    });
  return (
    <Dialog {...says} onClose={() => review.edit({ dialog: null })}>
      {(close) => (
        <Form onSend={(fields) => send(fields, close)}>
          {!busy && <Moved item={item} review={review} />}
          {children}
          <Field label="Reason">{(control) => <input {...control} name="reason" autoComplete="off" required />}</Field>
          <Problem>{error}</Problem>
          <div className="buttons">
            <button type="submit" className="button primary" disabled={busy || review.moved}>
              {verb}
            </button>
            <button type="button" className="button" onClick={close}>
              Cancel
            </button>
          </div>
        </Form>
      )}
    </Dialog>
  );
}

export function SkipDialog({ steps, ...props }: Props) {
  const said = words.act.skip;
  const skip: OverrideProps["act"] = (fields, common) => async (operations, keyed) => {
    if (fields.all("node").length === 0) throw new Error(said.none);
    const { rejected } = await operations.skip(keyed({ ...common, nodes: fields.all("node") }));
    if (rejected.length) throw new Error(rejected.map(({ token, reason }) => said.rejected(token, reason)).join(" "));
  };
  return (
    <Override {...props} says={said} verb="Skip" act={skip}>
      <fieldset>
        <legend>Nodes</legend>
        {steps.map(({ node }) => (
          <Choice key={node.id} type="checkbox" name="node" value={node.id} />
        ))}
      </fieldset>
    </Override>
  );
}

export function ForceDialog({ steps, ...props }: Props) {
  const ids = steps.map(({ node }) => node.id);
  const from = props.review.seen.node ?? "";
  const force: OverrideProps["act"] = (fields, common) => async (operations, keyed) => {
    const { result, messages } = await operations.force(keyed({ ...common, toNode: fields.one("node") }));
    if (result === "refused" || result === "not-started")
      throw new Error([words.act.force.refused, ...messages].join(" "));
  };
  return (
    <Override {...props} says={words.act.force} verb="Force" act={force}>
      <Field label={`Move from ${from} to`}>
        {(control) => (
          // A choice that was made from another node could now lead backwards.
          <select key={from} {...control} name="node" defaultValue={ids[ids.indexOf(from) + 1]}>
            {ids.map((id) => (
              <option key={id} disabled={id === from}>
                {id}
              </option>
            ))}
          </select>
        )}
      </Field>
    </Override>
  );
}
