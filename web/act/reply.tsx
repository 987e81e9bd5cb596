import { useViewer } from "../data/use-read.js";
import { fileName } from "../format.js";
import type { LineComment } from "../item/use-review.js";
import { useMaterialState } from "../review/material.js";
import { Field } from "../ui/field.js";
import { Icon } from "../ui/icon.js";
import { Problem } from "../ui/states.js";
import { words } from "../words.js";
import { type ReplyButton, repliesTo } from "./replies.js";
import { type ActProps, useAnswer } from "./use-answer.js";

/** The line is quoted, so that the agent finds it after the file has changed. */
const withItsLine = ({ path, side, line, code, text }: LineComment) =>
  `${path}:${line}${side === "old" ? " (a removed line)" : ""}\n\n    ${code.trim().slice(0, 200)}\n\n${text.trim()}`;

export function Reply({ item, review }: ActProps) {
  const { send, blocked, error } = useAnswer(review);
  const { label, hint, buttons } = repliesTo(item, useViewer());
  const material = useMaterialState(item);
  const { text, lines } = review.draft;
  const written = lines.filter((comment) => comment.text.trim());
  const remarks = [text.trim(), ...written.map(withItsLine)].filter(Boolean).join("\n\n");
  const workItem = item.ref;

  const press = ({ verdict, keyword }: ReplyButton) =>
    send(async (operations, keyed) => {
      if (verdict) await operations.answer(keyed({ workItem, request: review.seen.request ?? "", verdict, remarks }));
      else if (remarks) await operations.comment(keyed({ workItem, body: remarks, remark: true }));
      if (keyword) await operations.comment(keyed({ workItem, body: keyword }));
    });

  return (
    <>
      <Field label={label} hint={hint}>
        {(control) => (
          <textarea {...control} rows={3} value={text} onChange={({ target }) => review.edit({ text: target.value })} />
        )}
      </Field>
      {written.length > 0 && (
        <ul className="line-comments scrolls" aria-label={words.review.toSend}>
          {written.map((comment) => (
            <li key={`${comment.path} ${comment.side} ${comment.line}`}>
              <code title={comment.path}>
                {fileName(comment.path)}:{comment.line}
              </code>
              <span>{comment.text}</span>
              <button
                type="button"
                className="button quiet"
                aria-label={words.review.remove(comment.path, comment.line)}
                onClick={() => review.edit({ lines: lines.filter((other) => other !== comment) })}
              >
                <Icon name="cross" />
              </button>
            </li>
          ))}
        </ul>
      )}
      {material === "failed" && buttons.some(({ accepts }) => accepts) && <Problem>{words.review.notShown}</Problem>}
      <Problem>{error}</Problem>
      <div className="buttons fill">
        {buttons.map((button) => (
          <button
            key={button.name}
            type="button"
            className={`button ${button.look ?? ""}`}
            disabled={blocked || (button.needsText && !remarks) || (button.accepts && material !== "shown")}
            onClick={() => press(button)}
          >
            {button.name}
          </button>
        ))}
      </div>
    </>
  );
}
