import { expect, test } from "vitest";
import { world } from "./world.js";

test("work that a person took off the branch is not brought back from the checkout", async () => {
  const w = world();
  await w.begin();
  w.edit({ "a.txt": "two\n", "dump.sql": "" });
  const { tip: taken } = await w.capture();
  w.edit({ "later.txt": "not captured" });
  w.commit(w.repo, { "a.txt": "three\n" });

  expect((await w.begin({ taken })).conflicts).toEqual([]);
  expect(["a.txt", "dump.sql", "later.txt"].map(w.seen)).toEqual(["three\n", null, "not captured"]);
});

test("a replay has the changes and their messages, and neither their history nor what conflicts", async () => {
  const w = world(undefined, { site: { signOff: true } });
  const base = await w.head();
  const on = async (commit, files, message) => (await w.ws.commit({ commit }, files, message)).commit;
  const from = await on(base, { "dump.sql": "" }, "Add a dump");
  const work = await on(from, { "a.txt": "ours\n", "b.txt": "" }, "Add b");
  const to = await on(work, { "state.json": "" }, "chore: record issue-1 at review");
  const onto = await on(base, { "a.txt": "theirs\n" }, "Squashed");

  const { commit, conflicts } = await w.ws.replay({ from, to, onto, base });
  expect([w.filesOf(commit), conflicts]).toEqual([["a.txt", "b.txt", "state.json"], ["a.txt"]]);
  expect(w.inMirror("show", `${commit}:a.txt`)).toBe("theirs");
  const author = w.inMirror("log", "-1", "--format=%an <%ae>", commit);
  expect(w.inMirror("log", "-1", "--format=%P %B", commit)).toBe(`${onto} Add b\n\nSigned-off-by: ${author}`);
});
