/** What the demo's agent writes about its ticket, by node. */

const locked = (title: string, sections: Record<string, string>): string =>
  [
    "---\nstatus: approved\n---",
    `# ${title}: free shipping from $50`,
    ...Object.entries(sections).map(([heading, text]) => `## ${heading}\n\n${text}`.trim()),
  ]
    .join("\n\n")
    .concat("\n");

export const DOCUMENTS: Record<string, { file: string; text: string; report: string }> = {
  plan: {
    file: "plan.md",
    report: "Plan one constant, one comparison and two tests.",
    text: `# Plan: free shipping from $50

- \`src/shipping.js\` compares the subtotal with a new constant, \`FREE_FROM\`. Exactly $50.00 ships for free.
- \`test/shipping.test.js\` gets a test on each side of that boundary.
`,
  },
  brainstorming: {
    file: "brainstorm.md",
    report: "Weigh a threshold against a coupon: the threshold is what the ticket asks for, and simpler.",
    text: locked("Brainstorm", {
      "Problem / opportunity": "Every order pays $4.99 for shipping, so nothing rewards a fuller basket.",
      "Open questions": "Does exactly $50.00 count? The ticket says that it does.",
    }),
  },
  "requirements-definition": {
    file: "requirements.md",
    report: "Set out two requirements, with the boundary at exactly $50.00.",
    text: locked("Requirements", {
      Requirements:
        "1. A subtotal of $50.00 or more ships for free.\n2. Any smaller subtotal pays $4.99, as it does today.",
      "Security considerations": "The shop works out the subtotal itself, so a customer cannot claim a larger one.",
    }),
  },
  design: {
    file: "design.md",
    report: "Design it as one constant and one comparison in `shipping()`.",
    text: locked("Design", {
      Architecture: [
        "`shipping(subtotal)` compares the subtotal, in cents, with a new constant `FREE_FROM`.",
        '```mermaid\nflowchart LR\n  S[subtotal] --> T{"5000 cents or more?"}\n  T -->|yes| F[free]\n  T -->|no| R[499 cents]\n```',
      ].join("\n\n"),
      "Security design": "The function is pure and takes no new input.",
      "Testing strategy": "Unit tests on each side of the boundary, where a mistake is likeliest.",
    }),
  },
  "test-planning": {
    file: "testing-plan.md",
    report: "Plan tests on both sides of the boundary: $49.99 pays, and $50.00 ships for free.",
    text: locked("Testing plan", {
      "Test matrix": "- [ ] $49.99 pays the flat rate\n- [ ] $50.00 ships for free",
      "Verification environment": "Node's own test runner, with nothing to install.",
      "Evidence plan": "The test run that the-loop records for the commit.",
      "Verification results": "",
    }),
  },
  "tasks-breakdown": {
    file: "tasks.md",
    report: "Break the work into two tasks.",
    text: locked("Tasks", {
      "Task list": "- [ ] Add the threshold to `src/shipping.js`\n- [ ] Test both sides of the boundary",
    }),
  },
};

export const NO_EXPOSURE = "Review its security: there is no new input, secret or dependency.";

/** The sections of the execution log that each reviewing node adds to. The first entry is also its report. */
export const LOG_ENTRIES: Record<string, Record<string, string>> = {
  "design-critic-review": {
    "Design critic review": "Review the design: it is as small as the change, and names the boundary.",
  },
  "self-review": { "Review cycles": "Review my own diff: the comparison includes $50.00, and nothing else moved." },
  "critic-review": {
    "Review cycles": "I read the code and its tests against the ticket.",
  },
  "security-review": { "Security review (gate)": NO_EXPOSURE },
  evidence: { "Final validation evidence": "Record the evidence: `test/shipping.test.js` covers $49.99 and $50.00." },
  "capability-docs": {
    "Capability docs": "Document the threshold in the README.",
    Documentation: "`README.md` has a section on shipping.",
  },
  "reviewer-briefing": {
    "Pull requests":
      "Ship orders of $50 or more for free\n\nThe line to read is the threshold in `src/shipping.js`. My first attempt had the threshold in dollars, where the shop counts cents.",
  },
};
