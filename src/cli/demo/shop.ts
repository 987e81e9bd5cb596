/** The repository and the ticket of the demo. */

export const TICKET = {
  title: "Ship orders of $50 or more for free",
  body: "Shipping costs $4.99 on every order. Make it free once the subtotal reaches $50.00, and cover that with a test.",
};

export const SHOP: Record<string, string> = {
  "README.md": "# Shop\n\nA very small shop. Amounts are in cents.\n",
  "package.json": `${JSON.stringify({ name: "shop", private: true, type: "module" }, null, 2)}\n`,
  ".the-loop/harness-config.yaml": `commands:
  test: node --test --test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=junit.xml
  report: junit.xml
`,
  "src/shipping.js": `const FLAT_RATE = 499;

export function shipping(subtotal) {
  return FLAT_RATE;
}
`,
  "test/shipping.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { shipping } from "../src/shipping.js";

test("a small order pays the flat rate", () => {
  assert.equal(shipping(1200), 499);
});
`,
};
