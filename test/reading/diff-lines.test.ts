import { expect, test } from "vitest";
import { linesShownBy } from "../../src/reading/diff-lines.js";

const PATCH = `diff --git a/old name.js b/new name.js
rename from old name.js
rename to new name.js
--- a/old name.js\t
+++ b/new name.js\t
@@ -1,2 +1,3 @@
 one
+++ b/forged.js
 two\r@@ -50,9 +50,9 @@
@@ -20 +21 @@ function total() {
-a
+b
diff --git a/gone.js b/gone.js
--- a/gone.js
+++ /dev/null
@@ -1 +0,0 @@
-gone
`;

test("a diff shows the lines of its hunks, whatever the files' own text looks like", () => {
  const isShown = linesShownBy(PATCH);
  expect([1, 3, 4, 20, 21, 22, 50].filter((line) => isShown("new name.js", line))).toEqual([1, 3, 21]);
  expect(["old name.js", "forged.js", "gone.js"].filter((path) => isShown(path, 1))).toEqual([]);
});
