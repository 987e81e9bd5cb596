import { Field } from "../ui/field.js";
import { Form } from "../ui/form.js";
import { Problem } from "../ui/states.js";
import { type ActProps, useAnswer } from "./use-answer.js";

export function Goal({ item, review }: ActProps) {
  const { send, blocked, error } = useAnswer(review);
  const bind = (name: "text" | "criteria") => ({
    value: review.draft[name],
    onChange: (event: { target: { value: string } }) => review.edit({ [name]: event.target.value }),
    required: true,
  });

  function define() {
    const { text, criteria } = review.draft;
    const list = criteria
      .trim()
      .split(/\s*\n\s*/)
      .map((line) => `- ${line.replace(/^([-*+]|\d+[.)])\s+/, "")}`);
    const remarks = `Goal: ${text.trim()}\n\nSuccess criteria:\n${list.join("\n")}`;
    const answer = { workItem: item.ref, request: review.seen.request ?? "", verdict: "defined", remarks } as const;
    return send((operations, keyed) => operations.answer(keyed(answer)));
  }

  return (
    <Form onSend={define}>
      <Field label="Goal">{(control) => <input {...control} {...bind("text")} autoComplete="off" />}</Field>
      <Field label="Success criteria" hint="One on each line.">
        {(control) => <textarea {...control} {...bind("criteria")} rows={4} />}
      </Field>
      <Problem>{error}</Problem>
      <button type="submit" className="button primary" disabled={blocked}>
        Set the goal
      </button>
    </Form>
  );
}
