/** A thread that does one of the readings below on a long artifact, and ends. */
import { parentPort, workerData } from "node:worker_threads";
import { LoopError } from "../errors.js";
import { appendToSection, outline, sectionText } from "../reading/artifact.js";

const readings: Record<string, (...texts: [string, string, string]) => unknown> = {
  outline,
  sectionText,
  appendToSection,
};
const { name, texts } = workerData as { name: string; texts: [string, string, string] };
try {
  parentPort?.postMessage({ value: readings[name]?.(...texts) });
} catch (error) {
  if (!(error instanceof LoopError)) throw error;
  parentPort?.postMessage({ refusal: { kind: error.kind, message: error.message } });
}
