import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const full = "test/**/*.full.test.ts";

/** These take minutes each, and one that started last would run on alone. */
const SLOWEST = /(dashboard|stored|package|corpus|postgres|gitea)\.full|simulation/;

class SlowestFirst extends BaseSequencer {
  override async sort(files) {
    const isSlow = ({ moduleId }) => Number(SLOWEST.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    // Most tests wait for processes, so one worker a core leaves a small machine half idle.
    maxWorkers: 3,
    sequence: { sequencer: SlowestFirst },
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
