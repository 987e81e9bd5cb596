import { loadLoop, shippedLoops } from "./config/loops/shipped.js";
import { defaultKeywords } from "./config/vocabulary.js";
import { explain } from "./process/explain.js";
import type { Keywords } from "./reading/commands.js";

export { check } from "./config/check.js";
export type { Evidence } from "./engine/evidence-view.js";
export type { Operations as Client } from "./engine/ports/operations.js";
export type { Changes, Checklist, FileDiff } from "./engine/review-view.js";
export type { Stats } from "./engine/stats/view.js";
export type {
  Artifacts,
  CheckReport,
  Graph,
  Health,
  Item,
  ItemDetail,
  ItemPage,
  JournalEvent,
  LoopEntry,
  Move,
  Skips,
  Transcript,
  Viewer,
} from "./engine/views.js";
export type { Loop } from "./process/loop.js";
export type { Verdict } from "./process/verdicts.js";
export { type ClientOptions, createClient } from "./server/client.js";
export { loadLoop };

/** How a comment would be read, as `the-loop explain` gives it. `at` names a gate. */
export const readComment = (body: string, { at, keywords }: { at?: string; keywords?: Partial<Keywords> } = {}) =>
  explain(
    { loops: shippedLoops(), keywords: { ...defaultKeywords(shippedLoops()), ...keywords } as Keywords },
    body,
    at,
  );
