import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTranscript, transcriptWriter } from "../../src/agents/transcript.js";
import { scratch } from "../support/scratch.js";

async function textsAfter(file, after) {
  const { entries, next } = await readTranscript(file, after);
  return next === after ? [] : [...entries.map(({ text }) => text), ...(await textsAfter(file, next))];
}

test("a follower misses nothing while the file is cut down, and a latecomer gets the newest entries", async () => {
  const file = join(scratch().root, "transcript.jsonl");
  expect(await readTranscript(file, 0)).toEqual({ entries: [], next: 0 });
  const written = Array.from({ length: 200 }, (_, count) => `é${count}`);
  const followed = [];
  let position = 0;
  for (const text of written) {
    transcriptWriter(file, "work", 2000)("message", text);
    const { entries, next } = await readTranscript(file, position);
    followed.push(...entries.map((entry) => entry.text));
    position = next;
  }
  expect(followed).toEqual(written);
  expect(statSync(file).size).toBeLessThanOrEqual(2000);
  const [note, ...newest] = await textsAfter(file, 0);
  expect(note).toMatch(/Older entries were dropped/);
  expect(newest.length).toBeGreaterThan(10);
  expect(newest).toEqual(written.slice(-newest.length));
});

test("a text longer than a page comes back whole, and a line torn by a crash costs only itself", async () => {
  const file = join(scratch().root, "transcript.jsonl");
  const long = "\u0001😀".repeat(100_000);
  transcriptWriter(file, "work")("message", long);
  appendFileSync(file, '{"at":"20');
  transcriptWriter(file, "work")("message", "after");
  expect((await textsAfter(file, 0)).join("")).toBe(`${long}after`);
});
