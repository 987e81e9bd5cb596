import { expect, test } from "vitest";
import { write } from "../../support/scratch.js";
import { CONFIG, lastWords, shop, stands } from "./shop.js";

const file = shop();
const CI = ".github/workflows/ci.yml";

test("the operator lets one ticket change one protected file, and the request says so", async () => {
  const both = { [CI]: "on: push\n", ".github/workflows/release.yml": "" };
  const it = await file([{ when: "release.yml was left out" }, { when: ["you may change", CI], write: both }]);
  const allow = (path) =>
    it.run("graph", "allow", "1", "--path", path, "--reason", "It is the task", "--actor", "olga");
  for (const [path, why] of [
    [`./${CONFIG.toUpperCase()}`, "the-loop's own"],
    [".github/workflows/*.yml", "does not name one file"],
    ["README.md", "not in protectedPaths"],
  ])
    expect(await allow(path)).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
  expect((await allow(`./${CI}`)).code).toBe(0);

  expect(lastWords(await it.say("the-loop do"))).toContain(`allowed to change \`${CI}\``);
  expect(it.branchFiles().filter((path) => path.startsWith(".github"))).toEqual([CI]);
});

test("a request that was made before the clock was set back can be answered", async () => {
  const it = await file([{ write: { "app.js": "" } }]);
  await it.loop.stop();
  write(it.box.root, {
    "ahead.mjs": `const ahead = Date.now.bind(Date), now = () => ahead() + 86_400_000;
      globalThis.Date = class extends Date {
        static now = now;
        constructor(...given) { super(...(given.length ? given : [now()])); }
      };`,
  });
  const env = { NODE_OPTIONS: `--import ${it.box.root}/ahead.mjs` };
  await it.loop.cli(["comment", it.ref, "the-loop do"], { env });
  await it.loop.start();
  const { asks } = await it.loop.settled(it.ref);
  expect(Date.parse(asks.since)).toBeGreaterThan(Date.now());
  expect(stands(await it.say("done"))).toBe("complete at complete");
});
