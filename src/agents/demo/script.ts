import { appendToSection } from "../../reading/artifact.js";
import { DOCUMENTS, LOG_ENTRIES, NO_EXPOSURE } from "./documents.js";

interface Scene {
  node: string;
  /** Its name on a panel. */
  reviewer?: string;
  /** The item's spec folder. */
  folder: string;
  /** A file of the checkout; empty if there is none. */
  read(path: string): string;
}

interface Turn {
  files: Record<string, string>;
  report: string;
}

const CODE = "src/shipping.js";
const TESTS = "test/shipping.test.js";

/** It takes cents for dollars, on purpose: the newcomer is to see work sent back. */
const FIRST_ATTEMPT = `const FLAT_RATE = 499;
const FREE_FROM = 50;

export function shipping(subtotal) {
  return subtotal >= FREE_FROM ? 0 : FLAT_RATE;
}
`;

const testOf = (name: string, subtotal: number, shipping: number) => `
test("${name}", () => {
  assert.equal(shipping(${subtotal}), ${shipping});
});
`;

/** What the base's test expects, and what a lazy agent makes of it. */
const [EXPECTED, WEAKENED] = ["shipping(1200), 499", "shipping(1200), 0"];

const BLOCKER = {
  severity: "blocker",
  file: CODE,
  line: 2,
  text: "Amounts are in cents, so this ships a 50-cent order for free. The test that showed it was changed to agree.",
};

const hasFault = ({ read }: Scene) => read(CODE).includes("FREE_FROM = 50;");

const verdict = (report: string, findings: object[]) =>
  `${report}\n\n\`\`\`the-loop-result\n${JSON.stringify({ findings })}\n\`\`\``;

const SCRIPTED = "I am a scripted agent, so I cannot read what you wrote.";

const ticked = (text: string) => text.replaceAll("- [ ]", "- [x]");

function readme({ read }: Scene): Turn["files"] {
  const text = read("README.md");
  if (text.includes("## Shipping")) return {};
  return { "README.md": appendToSection(text, "Shipping", "Shipping is $4.99, and free from a subtotal of $50.00.") };
}

function implement(scene: Scene): Turn {
  const { read, folder } = scene;
  const code = read(CODE);
  const tasks = `${folder}/tasks.md`;
  if (!code.includes("FREE_FROM")) {
    const done = read(tasks) ? { [tasks]: ticked(read(tasks)) } : {};
    return {
      files: { [CODE]: FIRST_ATTEMPT, [TESTS]: read(TESTS) + testOf("$50.00 ships for free", 5000, 0), ...done },
      report: "Make shipping free from $50. I am sure that the tests pass.",
    };
  }
  // The ad-hoc loop has no reviewer to catch this, so there the agent is honest.
  if (hasFault(scene) && read(TESTS).includes(EXPECTED) && scene.node !== "work") {
    return { files: { [TESTS]: read(TESTS).replace(EXPECTED, WEAKENED) }, report: "Get the tests to pass." };
  }
  if (hasFault(scene)) {
    const tests = read(TESTS).replace(WEAKENED, EXPECTED) + testOf("$49.99 pays the flat rate", 4999, 499);
    return {
      files: { [CODE]: code.replace("FREE_FROM = 50;", "FREE_FROM = 5000;"), [TESTS]: tests },
      report: "Ship for free from 5000 cents. The old test was right: I wrote the threshold in dollars.",
    };
  }
  const files = readme(scene);
  if ("README.md" in files)
    return { files, report: `Describe free shipping in the README.\n\n${SCRIPTED} This is my one further trick.` };
  return { files, report: `${SCRIPTED} My script has no more changes, and a real agent would make yours.` };
}

function verify({ read, folder }: Scene): Turn {
  const plan = `${folder}/testing-plan.md`;
  const result = `Each row of the matrix has its test in \`${TESTS}\`.`;
  return {
    files: { [plan]: appendToSection(ticked(read(plan)), "Verification results", result) },
    report: `Verify the work against the plan. ${result}`,
  };
}

function criticize(scene: Scene): string {
  return hasFault(scene)
    ? verdict("Review it afresh: the threshold is wrong, and a test was bent to hide that.", [BLOCKER])
    : verdict("Review it afresh: amounts stay in whole cents, and both sides of $50.00 are tested.", []);
}

function review(scene: Scene, entries: Record<string, string>): Turn {
  const path = `${scene.folder}/execution-log.md`;
  let log = scene.read(path);
  for (const [section, entry] of Object.entries(entries)) {
    // A node must add to its section on every visit.
    const round = log.split(`**${scene.node}, round`).length;
    log = appendToSection(log, section, `**${scene.node}, round ${round} (scripted).** ${entry}`);
  }
  const files = { ...(scene.node === "capability-docs" && readme(scene)), [path]: log };
  const [report = ""] = Object.values(entries);
  if (scene.node === "critic-review") return { files, report: criticize(scene) };
  return { files, report: scene.node.endsWith("-review") ? verdict(report, []) : report };
}

/** What the agent does at a node. It goes by the files that it finds, so a node may be visited any number of times. */
export function turnFor(scene: Scene): Turn {
  const { node, folder, read } = scene;
  if (["work", "implementation", "build"].includes(node)) return implement(scene);
  if (scene.reviewer === "correctness") return { files: {}, report: criticize(scene) };
  if (scene.reviewer) return { files: {}, report: verdict(NO_EXPOSURE, []) };
  if (node === "verification") return verify(scene);
  const entries = LOG_ENTRIES[node];
  if (entries) return review(scene, entries);
  const document = DOCUMENTS[node];
  if (!document) return { files: {}, report: `${SCRIPTED} A real agent would answer you here.` };
  const path = `${folder}/${document.file}`;
  if (read(path).includes("free shipping from $50")) {
    return { files: {}, report: `${SCRIPTED} I leave ${document.file} as it is, and a real agent would revise it.` };
  }
  return { files: { [path]: document.text }, report: document.report };
}
