import type { Service } from "../../process/facts.js";
import { shellWord } from "../../shell-word.js";
import { words } from "./words.js";

/** The exit code of a command whose service did not come up. */
export const SERVICE_FAILED = 97;
const READY_SECONDS = 120;

/** A service may exit with 0 and go on in the background, as `pg_ctl start` does. */
const START = `
start() {
  log=$(mktemp) || exit
  { /bin/sh -c "$1" || : >"$log.failed"; } </dev/null >"$log" 2>&1 &
  deadline=$(($(date +%s) + ${READY_SECONDS}))
  until /bin/sh -c "$2" </dev/null >"$log.ready" 2>&1; do
    if [ -e "$log.failed" ]; then said=$3; elif [ "$(date +%s)" -gt $deadline ]; then said=$4; else sleep 0.1; continue; fi
    { tail -c 800 "$log"; tail -c 200 "$log.ready"; echo "$said"; } >&2
    rm -f "$log" "$log".*; exit ${SERVICE_FAILED}
  done
  rm -f "$log" "$log".*
}`;

/** `command`, once each service in turn has started and is ready. They end with the sandbox. */
export function withServices(command: string[], services: Service[]): string[] {
  if (services.length === 0) return command;
  const starts = services.map(({ name, run, ready }) => {
    const args = [run, ready ?? "true", words.serviceEnded(name), words.serviceNotReady(name, READY_SECONDS)];
    return `start ${args.map(shellWord).join(" ")}`;
  });
  return ["/bin/sh", "-c", [START, ...starts, 'exec "$@"'].join("\n"), "sh", ...command];
}
