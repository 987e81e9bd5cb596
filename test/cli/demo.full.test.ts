import { expect, test } from "vitest";
import { theLoop } from "../support/daemon.js";
import { scratch } from "../support/scratch.js";

test("the demo walks the plan loop, whose panel sends a weakened test back", async () => {
  const box = scratch();
  const { code, stdout, stderr } = await theLoop(box).cli(["demo", "--loop", "plan"], { env: { TMPDIR: box.root } });
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/Tests fail.*Caution: The base's tests fail.*correctness found a blocker.*Blocker, fixed/s);
  expect(stderr).not.toContain("the-loop-result");
  const [, path, branch] = /git -C (\S+) diff main (\S+)/.exec(stdout);
  expect(box.git(path, "diff", "--name-only", "main", branch)).toBe("src/shipping.js\ntest/shipping.test.js");
});
