import { useRef, useState } from "react";
import type { Operations } from "../../src/engine/ports/operations.js";
import { LoopError, messageOf } from "../../src/errors.js";
import { useConnection } from "./connection.js";

/** Gives a write its idempotency key. The same write keeps its key until the action has had an answer. */
type Keyed = <T extends object>(request: T) => T & { idempotencyKey: string };

export type Act = (operations: Operations, keyed: Keyed) => Promise<unknown>;

// `crypto.randomUUID` is missing on a page that came over plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Something a person does. `run` says whether it worked, so that a form keeps its text when it did not. */
export function useAction() {
  const { operations, refresh } = useConnection();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const keys = useRef(new Map<string, string>()).current;

  const keyed: Keyed = (request) => {
    const text = JSON.stringify(request);
    const idempotencyKey = keys.get(text) ?? newKey();
    keys.set(text, idempotencyKey);
    return { ...request, idempotencyKey };
  };

  async function run(act: Act): Promise<boolean> {
    setBusy(true);
    setError(undefined);
    try {
      await act(operations, keyed);
      // The buttons stay off until the page shows what came of it.
      await refresh();
      keys.clear();
      return true;
    } catch (failure) {
      setError(messageOf(failure));
      if (failure instanceof LoopError) void refresh();
      return false;
    } finally {
      setBusy(false);
    }
  }

  return { run, busy, error };
}
