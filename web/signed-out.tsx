import { useEffect, useState } from "react";
import { refusal, signInWithToken } from "./data/access.js";
import { useStore } from "./data/store.js";
import { Field } from "./ui/field.js";
import { Fold } from "./ui/fold.js";
import { Form } from "./ui/form.js";
import { Problem } from "./ui/states.js";
import { words } from "./words.js";

function TokenForm() {
  return (
    <Form onSend={(fields) => signInWithToken(fields.one("token"))}>
      <p className="muted">{words.signIn.how}</p>
      <pre>the-loop status</pre>
      <Field label="Link or token">
        {(control) => (
          <input {...control} name="token" type="password" autoComplete="off" pattern="\s*[!-~]+\s*" required />
        )}
      </Field>
      <button type="submit" className="button primary">
        Sign in
      </button>
    </Form>
  );
}

export function SignedOut() {
  const [forges, setForges] = useState<{ name: string; url: string }[]>();
  useEffect(() => {
    fetch("/auth/forges")
      .then((response) => (response.ok ? response.json() : []))
      .then(setForges, () => setForges([]));
  }, []);

  return (
    <main className="signed-out card stack">
      <img src="/icon.svg" alt="" width={40} height={40} />
      <h1>{words.signIn.title}</h1>
      <Problem>{useStore(refusal)}</Problem>
      {forges?.length === 0 && <TokenForm />}
      {!!forges?.length && (
        <>
          <p className="muted">{words.signIn.withForge}</p>
          {forges.map(({ name, url }) => (
            <a key={url} className="button primary" href={`${url}?${new URLSearchParams({ page: location.hash })}`}>
              Sign in with {name}
            </a>
          ))}
          <Fold summary={words.signIn.useToken}>
            <TokenForm />
          </Fold>
        </>
      )}
    </main>
  );
}
