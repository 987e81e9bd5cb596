import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { KINDS } from "../../src/trackers/adapters.js";

/** Where every service is listed: the config's schema, the grammar of names, and the adapters' table. */
const LISTS = /^src\/(config\/(tracker|operator)-schema|source-kinds|trackers\/adapters)\.ts$/;

const COMMENT = /^\s*(\/\/|\/?\*).*/;

/** These hold a service's name, and would stay as they are without its adapter. */
const UNRELATED = [
  // An example in a help text.
  /github:(acme|owner)\/\w+/g,
  // `check` may run in Actions, a token of GitHub's shape is redacted in any text, and any repository may have this folder.
  /GITHUB_ACTIONS|GITHUB_TOKEN|github_pat|\.github\//g,
  /git-lfs\\\.github/g,
];

test("outside its own folder and the lists of all services, no code names one", () => {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" })
    .map((path) => `src/${path}`)
    .filter((path) => path.endsWith(".ts") && !LISTS.test(path));
  const naming = (path, kind) =>
    readFileSync(path, "utf8")
      .split("\n")
      .filter((line) =>
        [COMMENT, ...UNRELATED].reduce((rest, each) => rest.replace(each, ""), line).match(RegExp(kind, "i")),
      )
      .map((line) => `${path}: ${line.trim()}`);
  const isOwn = (path, kind) => path.startsWith(`src/trackers/${kind}/`);
  for (const kind of KINDS) {
    expect(naming(`src/trackers/${kind}/adapter.ts`, kind)).not.toEqual([]);
    expect.soft(files.filter((path) => !isOwn(path, kind)).flatMap((path) => naming(path, kind))).toEqual([]);
  }
});
