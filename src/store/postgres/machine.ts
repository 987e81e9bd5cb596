import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { writeWhole } from "../../workspace/disk.js";

/** Each THE_LOOP_HOME counts as a machine. Its name is kept there, and is short enough for a connection's `application_name`. */
export function machineOf(home: string): string {
  const file = join(home, "machine");
  const host = hostname().replace(/[^\w-].*/, "");
  if (!existsSync(file)) writeWhole(file, `${host.slice(0, 30)}-${randomBytes(4).toString("hex")}\n`);
  return readFileSync(file, "utf8").trim();
}
