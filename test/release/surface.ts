import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

export const surfaceFile = (name) => join(import.meta.dirname, "0.1.0", `${name}-surface.txt`);

/** Fails if a released line is gone, or if something released has come to demand what it did not. */
export function expectKept(name, live: string[]) {
  const released = readFileSync(surfaceFile(name), "utf8").trimEnd().split("\n");
  const isDemand = (line) => line.endsWith(" is required");
  const gone = released.filter((line) => !isDemand(line) && !live.includes(line));
  expect(gone, "what the release offered is still there").toEqual([]);

  const ownerOf = (demand) => demand.replace(/(\.[^.]+| (query \S+|--.*|argument \d)) is required$/, "");
  const wasReleased = (owner) => released.includes(owner) || released.includes(`${owner}: object`);
  const added = live.filter((line) => isDemand(line) && !released.includes(line) && wasReleased(ownerOf(line)));
  expect(added, "nothing released needs more than it did").toEqual([]);
}
