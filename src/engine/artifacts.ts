/** The readings of reading/artifact.ts, for the daemon: a long text is parsed on another thread, so it holds up no one. */
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { LoopError } from "../errors.js";
import { appendToSection, outline, sectionText } from "../reading/artifact.js";

/** In characters. The hardest text of this length takes about as long to parse as a thread takes to start. */
const LONG = 32 * 1024;

/** One at a time, since each may take much memory. */
let last: Promise<unknown> = Promise.resolve();

async function onThread(name: string, texts: unknown[]) {
  const worker = new Worker(new URL("artifact-worker.js", import.meta.url), { workerData: { name, texts } });
  const [{ value, refusal }] = await once(worker, "message");
  if (refusal) throw new LoopError(refusal.kind, refusal.message);
  return value;
}

const offThread =
  <Texts extends (string | undefined)[], Value>(name: string, read: (...texts: Texts) => Value) =>
  async (...texts: Texts): Promise<Value> => {
    if (texts.every((text = "") => text.length < LONG)) return read(...texts);
    const result = last.then(() => onThread(name, texts));
    last = result.catch(() => {});
    return result;
  };

export const artifacts = {
  outline: offThread("outline", outline),
  sectionText: offThread("sectionText", sectionText),
  appendToSection: offThread("appendToSection", appendToSection),
};
