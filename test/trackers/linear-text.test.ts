import fc from "fast-check";
import { expect, test } from "vitest";
import { isOwn, OWN_MARKER } from "../../src/reading/markers.js";
import { withMarkers, written } from "../../src/trackers/linear/text.js";
import { mentionsIn, rewritten, shown } from "../support/linear/editor.js";
import { hostileMarkdown } from "./hostile-markdown.js";

const MARKERS = `${OWN_MARKER}\n<!-- the-loop:key:k1 -->\n`;
const stored = (text) => rewritten(written(MARKERS + text));

test("no text mentions anyone, folds what follows it or loses our markers", () => {
  let wouldMention = 0;
  fc.assert(
    fc.property(hostileMarkdown, (text) => {
      if (mentionsIn(text).length > 0) wouldMention++;
      const kept = stored(`Report:\n${text}`);
      expect(mentionsIn(kept)).toEqual([]);
      expect(kept.includes("```") || kept.includes("~~~") || !/^\+\+\+/m.test(kept)).toBe(true);
      expect(withMarkers(kept).startsWith(MARKERS)).toBe(true);
    }),
    { seed: 16, numRuns: 600 },
  );
  expect(wouldMention).toBeGreaterThan(100);
});

test("fenced code stays as it is, and a reader sees who posted", () => {
  const code = "npm i @scope/name\nhttps://linear.app/acme/profiles/alice\n";
  expect(shown(stored(`\`\`\`\n${code}\`\`\``))).toBe(`Posted by the-loop key:k1\n${code}`);
});

test("a reply that quotes our comment, or only begins with its words, is not ours", () => {
  expect(isOwn(withMarkers("Posted by the-loop is what it says. Go on"))).toBe(false);
  expect(isOwn(withMarkers(`> ${stored("Is this the right plan?")}\n\nYes`))).toBe(false);
});

test("inline code stays fit to copy", () => {
  expect(written("Add `@types/node`, says @bob")).toBe("Add `@types/node`, says @\u200Bbob");
});
