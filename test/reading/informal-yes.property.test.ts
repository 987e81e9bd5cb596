import fc from "fast-check";
import { expect, it } from "vitest";
import { isNearlyYes, readApproval } from "../../src/reading/verdicts.js";

const yes = fc.constantFrom(
  ...["LGTM", "SGTM", "go ahead", "good to go", "the design looks fine to me", "/approve", "I approve", "ship it"],
  ...["looks good", "works for me", "please proceed", "ok to merge", "fine by me"],
);
const harmless = fc.constantFrom("thanks", "thanks for the quick fix", "great work", "no concerns", "ok", "@bob", "🎉");
const gap = fc.constantFrom(". ", ", ", "! ", " - ", "; ", ": ", "\n", "\n\n", "\n- ");
const unknown = fc.oneof(
  fc.stringMatching(/^[a-z]{0,4}(?:zq|qx)[a-z]{0,4}$/),
  fc.constantFrom("DNM", "non-binding", "nein", "pas", "нет", "不要", "لا", "-1", "2x", "later", "Friday"),
);
const dressed = fc
  .tuple(unknown, fc.constantFrom("%", "(%)", "[%]", "**%**", "`%`", '"%"', "%?", "%.", "<b>%</b>"))
  .map(([word, dress]) => dress.replace("%", word));
const plainYes = fc
  .tuple(fc.array(fc.tuple(harmless, gap), { maxLength: 2 }), yes, fc.array(fc.tuple(gap, harmless), { maxLength: 2 }))
  .map((parts) => parts.flat(2).join(""));
const settings = { seed: 12, numRuns: 500 };

it("approves on an informal yes among harmless words, and on none with an unknown word anywhere", () => {
  fc.assert(
    fc.property(plainYes, dressed, fc.nat(), fc.oneof(gap, fc.constant(" ")), (plain, word, place, beside) => {
      expect(readApproval(plain).reading).toBe("approved");
      const words = plain.split(" ");
      const body = words.toSpliced(place % (words.length + 1), 0, `${beside}${word}${beside}`).join(" ");
      expect(readApproval(body).reading, body).toBe("undecided");
    }),
    settings,
  );
});

it("lets an unknown word stand in a marked aside, which ends with its sentence", () => {
  const mark = fc.constantFrom("Nit: ", "Optional: ", "One minor point: ", "Non-blocking - ", "FYI ");
  fc.assert(
    fc.property(yes, mark, fc.stringMatching(/^zq[a-z]{1,6}$/), (plain, label, word) => {
      expect(readApproval(`${plain}. ${label}${word}.`).reading).toBe("approved-with-comments");
      expect(readApproval(`${plain}. ${label}${word}. ${word}.`).reading).toBe("undecided");
    }),
    { ...settings, numRuns: 100 },
  );
});

it.each([
  ["LGTM once the tests pass", true],
  ["Looks good. DNM", true],
  ["Approved, pending legal", true],
  ["👍", true],
  ["Why a queue here?", false],
  ["Has anyone approved this?", false],
  ["Don't ship it", false],
  ["```\nit crashed\n```", false],
])("%j is nearly a yes: %s", (body, nearly) => expect(isNearlyYes(body)).toBe(nearly));
