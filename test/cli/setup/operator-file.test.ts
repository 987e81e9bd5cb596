import { expect, it } from "vitest";
import { withFindings } from "../../../src/cli/setup/operator-file.js";
import { parseOperatorConfig } from "../../../src/config/operator.js";

const parse = (text) => parseOperatorConfig(text, "c.yaml");
const github = { kind: "github", repo: "github:acme/shop", settings: {} };
const edit = (text, found = {}) =>
  withFindings(text, parse(text), { forge: github, logins: ["alice"], agent: null, sandbox: null, ...found });

it.each([
  "",
  "# mine\n",
  "---\n# mine\n",
  "repos: # mine\nrouting:\n  # also mine\n",
  "\uFEFF# mine\r\nrouting:\r\n  authorizedUsers: # also mine\r\n",
  "{ repos: [], routing: {} } # mine",
])("adds to %j, and keeps its comments and line ends", (before) => {
  const { text } = edit(before, { sandbox: "srt" });
  expect(parse(text)).toMatchObject({
    repos: ["github:acme/shop"],
    routing: { authorizedUsers: ["alice"] },
    sandbox: { kind: "srt" },
  });
  for (const comment of before.match(/#.*/g) ?? []) expect(text).toContain(comment);
  expect(/(?<!\r)\n/.test(text)).toBe(!before.includes("\r\n"));
});

it("does not let a login from one forge hold on a second", () => {
  const forge = { kind: "gitea", repo: "gitea:acme/tea", settings: { url: "https://git.example.com" } };
  const { text } = edit("repos: [github:acme/shop]\nrouting:\n  authorizedUsers:\n    - bob # on call\n", { forge });
  expect(parse(text).routing.authorizedUsers).toEqual(["github:bob", "gitea:alice"]);
  expect(text).toContain("# on call");
});

it("leaves a file that has it all byte for byte", () => {
  const text = "repos:    [ 'github:Acme/Shop' ]\n\n\n";
  expect(edit(text, { logins: [] })).toEqual({ text, changes: [] });
});
