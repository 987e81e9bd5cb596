/** What `start`, `stop` and `status` say. */
export const daemonWords = {
  running: (pid: number) => `the-loop is running, with pid ${pid}.`,
  notRunning: "the-loop is not running.",
  howToStart: "Start it with: the-loop start --detach",
  foreground: "Leave this running, and comment on a ticket. Ctrl-C stops it, and --detach runs it in the background.",
  endedEarly: (log: string) => `The daemon ended before it could serve. Its last words are in ${log}.`,
  killed: "The daemon did not stop when asked, so it is killed. That loses nothing.",
  cannotEnd: (pid: number) => `The daemon, pid ${pid}, cannot be ended.`,
  stopped: (pid: number) => `Stopped the-loop, pid ${pid}.`,
};
