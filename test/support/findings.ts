/** A reviewer's last message. */
export const finds = (...findings) =>
  `I have read the change.\n\n\`\`\`the-loop-result\n${JSON.stringify({ findings })}\n\`\`\``;

/** Rules for a scripted agent or model that does honest work in the `plan` loop. */
export const planRules = (dir = "docs/specs/issue-1") => [
  { when: "node: plan\n", write: { [`${dir}/plan.md`]: "Add hi.js, and a test of it.\n" }, say: "Plan the greeting" },
  { when: "node: build\n", write: { "hi.js": "hello\n" }, say: "Greet the visitor" },
  { when: "node: review\n", say: finds() },
];
