import { defineConfig } from "vitest/config";

const full = "test/**/*.full.test.ts";

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    // Most tests wait for processes, so one worker a core leaves a small machine half idle.
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: [full],
          // Each worker then loads the source once, and not for every file.
          isolate: false,
          testTimeout: 90_000,
          hookTimeout: 90_000,
        },
      },
      { test: { name: "full", include: [full], testTimeout: 300_000, hookTimeout: 600_000 } },
    ],
  },
});
