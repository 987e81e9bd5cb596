const SHOWN_FILES = 5;

export const words = {
  memory: (megabytes: number) =>
    `Stopped: it used more than ${megabytes} MB of memory. If the work needs more, raise limits.memoryMb.`,
  processes: (count: number) =>
    `Stopped: it ran more than ${count} processes at once. If the work needs more, raise limits.processes.`,
  disk: (megabytes: number) =>
    `Stopped: its files took more than ${megabytes} MB of disk. If the work needs more, raise limits.diskMb.`,
  filledDisk:
    "Stopped: it filled the disk that holds the-loop's home. Free some space, and set limits.diskMb below what is free.",
  deleted: (paths: string[]) =>
    `The largest files that it wrote were deleted: ${paths.slice(0, SHOWN_FILES).join(", ")}${paths.length > SHOWN_FILES ? ` and ${paths.length - SHOWN_FILES} more` : ""}.`,
};
