import { useState } from "react";
import { LoopChoice } from "./act/arming.js";
import { useDraft } from "./data/drafts.js";
import { itemLink } from "./data/route.js";
import { useAction } from "./data/use-action.js";
import { useViewer } from "./data/use-read.js";
import { Field } from "./ui/field.js";
import { type Fields, Form } from "./ui/form.js";
import { Problem } from "./ui/states.js";
import { words } from "./words.js";

const LAST_DIR = "the-loop:last-repository";
const EMPTY = { title: "", body: "", dir: null as string | null };

export function NewTicket() {
  const { run, busy, error } = useAction();
  const [draft, update] = useDraft("new ticket", EMPTY);
  const [filed, setFiled] = useState(false);
  const paths = useViewer().repos.flatMap((repo) => repo.path ?? []);
  const values = { ...draft, dir: draft.dir ?? localStorage.getItem(LAST_DIR) ?? paths[0] ?? "" };
  const bind = (name: keyof typeof EMPTY) => ({
    name,
    value: values[name],
    onChange: (event: { target: { value: string } }) => update({ [name]: event.target.value }),
  });

  const file = ({ one }: Fields) =>
    run(async (operations, keyed) => {
      setFiled(false);
      const { ref } = await operations.create(keyed({ dir: one("dir"), title: one("title"), body: one("body") }));
      setFiled(true);
      localStorage.setItem(LAST_DIR, one("dir"));
      if (one("keyword")) await operations.comment(keyed({ workItem: ref, body: one("keyword") }));
      update(null);
      location.assign(itemLink(ref));
    });

  return (
    <>
      <div>
        <h1>{words.create.title}</h1>
        <p className="muted">{words.create.about}</p>
      </div>
      <div className="card padded">
        <Form onSend={file}>
          <Field label="Title">
            {(control) => <input {...control} {...bind("title")} autoComplete="off" required />}
          </Field>
          <Field label="Description">{(control) => <textarea {...control} {...bind("body")} rows={6} />}</Field>
          <Field label="Repository" hint={words.create.path}>
            {(control) => <input {...control} {...bind("dir")} list="paths" required />}
          </Field>
          <datalist id="paths">
            {paths.map((path) => (
              <option key={path} value={path} />
            ))}
          </datalist>
          <LoopChoice />
          <Problem>{error && (filed ? `${words.create.filed} ${error}` : error)}</Problem>
          <div className="buttons">
            <button type="submit" className="button primary" disabled={busy}>
              File ticket
            </button>
          </div>
        </Form>
      </div>
    </>
  );
}
