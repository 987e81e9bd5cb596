import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { theLoop } from "../support/daemon.js";
import { scratch } from "../support/scratch.js";

test("the demo walks the work item loop: a weakened test is called out, a blocker goes back, and check names who skipped what", async () => {
  const box = scratch();
  const { code, stdout, stderr } = await theLoop(box).cli(["demo"], { env: { TMPDIR: box.root } });
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/agent +scripted.*http:\/\/127\.0\.0\.1.*Tests fail.*Tests pass/s);
  expect(stderr).toMatch(/Caution: The base's tests fail.*critic-review found a blocker.*Blocker, fixed/s);
  expect(stderr + stdout).not.toContain("the-loop-result");
  // Its testing plan was approved, and then only had its boxes ticked and its results added.
  expect(stderr).toMatch(/approval.*Loop: /is);
  expect(stderr).not.toContain("Changed after approval");
  expect(stdout).toMatch(/brainstorming +skip +skipped by declaration of /);
  expect(stdout).toMatch(/security-review +pass/);
  const [, path, branch] = /git -C (\S+) diff main (\S+)/.exec(stdout);
  expect(box.git(path, "show", `${branch}:src/shipping.js`)).toContain("subtotal >= FREE_FROM");
  expect(existsSync(join(box.home, "api-token"))).toBe(false);
});

test("the ad-hoc demo does more work when asked, and leaves a home that other commands can read", async () => {
  const box = scratch();
  const { json } = theLoop(box);
  const { path, home, ref, branch } = await json(["demo", "--loop", "adhoc", "--yes"], { env: { TMPDIR: box.root } });
  expect(box.git(path, "show", `${branch}:README.md`)).toContain("$50.00");
  expect(await json(["show", ref], { env: { THE_LOOP_HOME: home } })).toMatchObject({ status: "complete", branch });
});
