import { DOCUMENTS, LOG_ENTRIES } from "../src/agents/demo/documents.js";
import { loadLoop } from "../src/config/loops/shipped.js";
import { path } from "../src/process/loop.js";
import { emptyNode, emptyStateFile, formatStateFile, LOG_FILE, STATE_FILE } from "../src/process/state-file.js";

/** About 1 KB with the blocks that specs are made of. */
const passage = (n: number) => `
### Case ${n}: a basket near the threshold

The shop works out the **subtotal** from the prices that it stores, and \`shipping()\` compares it with the threshold.
A coupon is applied first — so a basket of $${50 + n}.00 can still pay the flat rate — and tax is added afterwards.
See [the pricing rules](../../pricing.md) for how amounts are rounded when a basket mixes currencies.

- [x] A subtotal one cent under the threshold pays the flat rate
- [x] A subtotal at the threshold ships for free, whatever the weight of the parcel
  - The order page and the confirmation show the same amount

| Subtotal | Shipping | Why |
|---|---|---|
| ${4999 - n} | 499 | under the threshold |
| ${5000 + n} | 0 | at or over the threshold |

\`\`\`js
assert.equal(shipping(${4999 - n}), 499);
assert.equal(shipping(${5000 + n}), 0);
\`\`\`

> A refund that takes an order under the threshold does not bring the charge back, since support would have to explain it.
`;

/** The spec folder of an item that has passed every gate, with at least `bytes` of Markdown in six files. */
export function specFolder(number: number, bytes: number) {
  const sections = Object.values(LOG_ENTRIES).flatMap((entries) => Object.entries(entries));
  const texts = [
    ...Object.values(DOCUMENTS).map(({ file, text }) => [file, text.replaceAll("[ ]", "[x]")]),
    [LOG_FILE, sections.map(([heading, text]) => `## ${heading}\n\n${text}\n`).join("\n")],
  ];
  for (let n = 0; texts.reduce((sum, [, text]) => sum + text.length, 0) < bytes; n++) {
    texts[n % texts.length][1] += passage(n + number);
  }

  const loop = loadLoop("work-item");
  const record = { ...emptyStateFile(`issue-${number}`, loop.name), currentNode: "complete" };
  for (const { id, actor } of path(loop)) {
    const outcome = id === loop.start ? "selected" : actor === "human" ? "approved" : "pass";
    record.nodes[id] = { ...emptyNode(), attempts: 1, outcome };
  }
  const files = [...texts, [STATE_FILE, formatStateFile(record)]];
  return Object.fromEntries(files.map(([name, text]) => [`docs/specs/issue-${number}/${name}`, text]));
}
