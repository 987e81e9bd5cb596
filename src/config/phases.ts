export const PHASES = [
  "phase-selection",
  "brainstorming",
  "requirements-definition",
  "design",
  "test-planning",
  "tasks-breakdown",
  "implementation",
  "verification",
  "needs-review",
  "complete",
  "cleanup",
] as const;
