import { copyFileSync, fstatSync, ftruncateSync, writeSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import type { Ports } from "../engine/ports/ports.js";

export type Log = Ports["log"];

export const logFile = (home: string): string => join(home, "daemon.log");

const LOG_BYTES = 10 * 1024 * 1024;

/**
 * Writes to `file`, which is open for appending as `fd`, and moves its content to `<file>.1` at `limit`.
 * The file is truncated, not renamed, because it is also standard error, where a crash is reported.
 */
export function boundedFile(fd: number, file: string, limit = LOG_BYTES) {
  return {
    write(line: string) {
      try {
        if (fstatSync(fd).size + Buffer.byteLength(line) > limit) {
          copyFileSync(file, `${file}.1`);
          ftruncateSync(fd);
        }
        writeSync(fd, line);
      } catch {
        // A full disk is for the store to report. The log must not end the daemon first.
      }
    },
  };
}

export function createLog(destination: { write(line: string): void }): Log {
  const logger = pino(
    {
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    destination,
  );
  return (level, message, fields = {}) => logger[level](fields, "%s", message);
}
