import { existsSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { signal, world } from "./world.js";

const run = async (w, commands, more = {}) =>
  w.ws.run({ commit: await w.head(), setup: null, commands, byHand: false, ...more }, signal);

test("commands run on a clean copy until one fails", async () => {
  const w = world();
  await w.begin();
  w.edit({ "a.txt": "dirty\n" });
  const failing = "cat a.txt made; echo oops >&2; exit 3";
  const result = await run(w, ["true", failing, "echo never"], { setup: "echo set up >made" });
  expect(result).toEqual({ ok: false, command: failing, output: "one\nset up\noops\n" });
  expect(existsSync(w.paths.runs)).toBe(false);
});

test("a flood of output is capped on disk, and its end is reported", async () => {
  const w = world();
  const { output } = await run(w, ["yes | head -c 30000000; echo end"]);
  expect([output.length, output.slice(-4)]).toEqual([6000, "end\n"]);
  expect(output).toMatch(/^\[The start of the output is cut.\]\n[y\n]+end\n$/);
  expect(statSync(w.paths.output).size).toBeLessThan(11 * 1024 * 1024);
});

test("a command that overruns is stopped, and its output says so", async () => {
  const result = await run(world(undefined, { testMinutes: 0.002 }), ["sleep 600"]);
  expect(result).toMatchObject({ ok: false, output: expect.stringMatching(/took longer than 0.002 minutes\.$/) });
});

test("with a sandbox that does not work only a run by hand goes ahead, without the operator's secrets", async () => {
  const w = world(undefined, { kind: "srt" });
  w.env.FORGE_TOKEN = "made-up";
  w.sandbox.problem = async () => "Install it.";
  await expect(w.begin()).rejects.toMatchObject({ kind: "refused", message: "Install it." });
  await expect(run(w, ["true"])).rejects.toThrow("Install it.");
  expect((await run(w, ['echo "$HOME,$FORGE_TOKEN"'], { byHand: true })).output).toBe(`${w.env.HOME},\n`);
});
