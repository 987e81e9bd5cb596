import fc from "fast-check";
import { filesOf } from "../../src/config/loops/files.js";
import { stepFormSchema } from "../../src/config/loops/schema.js";
import { compileLoop } from "../../src/process/compile/compile.js";

/** Loop files as anyone might write them, right or wrong. */

const IDS = ["one", "two", "three", "four", "five", "six"];
const rarely = (arbitrary, freq = 5) => fc.oneof({ weight: freq, arbitrary: fc.constant(undefined) }, arbitrary);
const document = fc.constantFrom("plan.md", "notes.md");

const common = {
  skippable: rarely(fc.constant(true)),
  when: rarely(fc.record({ changed: fc.subarray(["a", "b", "db/**"], { minLength: 1 }) }), 3),
};
const back = rarely(fc.constantFrom(...IDS.slice(0, 2)));
const agent = fc.record({
  ...common,
  agent: fc.constant("Do your part."),
  produces: rarely(document, 2),
  tests: fc.boolean(),
  fresh: rarely(fc.constant(true)),
});
const run = fc.record({ ...common, run: fc.constant("lint"), back });
const ask = fc.record({ ...common, ask: fc.constant("Is it right?"), back, show: rarely(fc.tuple(document), 12) });
const plainAsk = fc.record({ ask: fc.constant("Ready?"), back });
const anyStep = fc.oneof(agent, run, ask);
const mostly = (likely) => fc.oneof({ weight: 9, arbitrary: likely }, anyStep);

/** Its name is `own`, and its keyword `the-loop own`. */
export const loopSource = fc
  .tuple(mostly(agent), fc.array(anyStep, { maxLength: 4 }), mostly(plainAsk), fc.constantFrom("branch", "aside"))
  .map(([first, middle, last, record]) => ({
    ...{ version: 2, name: "own", on: { keyword: "the-loop own" }, record },
    steps: JSON.parse(JSON.stringify([first, ...middle, last].map((step, at) => ({ id: IDS[at], ...step })))),
  }));

/** The loop, or null if it does not validate. */
export function compiled(source) {
  const { loop, problems } = compileLoop(stepFormSchema.parse(source), filesOf("own.yaml"));
  return problems.length === 0 ? loop : null;
}

export const validLoop = loopSource.map(compiled).filter(Boolean);
