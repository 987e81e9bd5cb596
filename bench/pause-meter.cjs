// Loaded into a daemon. On SIGUSR2 it writes the longest time that its event loop stood still since the last one.
const { writeFileSync } = require("node:fs");
const { monitorEventLoopDelay } = require("node:perf_hooks");

if (require("node:worker_threads").isMainThread) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  process.on("SIGUSR2", () => {
    writeFileSync(`${process.env.THE_LOOP_HOME}/pause-ms`, `${delays.max / 1e6}`);
    delays.reset();
  });
}
