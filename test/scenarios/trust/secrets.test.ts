import { expect, test } from "vitest";
import { knownSecrets } from "../../../src/agents/secrets.js";
import { redact } from "../../../src/reading/inert.js";
import { stage, unconfined } from "./stage.js";

test("what the tests print of a passed variable or a model key is hidden, and plain settings are left alone", async () => {
  const env = { DB_URL: "postgres://shop:canary-word@db/shop", STAGE: "production", USE_KEY: "1" };
  const files = {
    ".the-loop/harness-config.yaml": "commands: { test: 'test ! -e kept || { tr -d _ <kept; false; }' }\n",
  };
  const config = { sandbox: { ...unconfined.sandbox, passEnv: Object.keys(env) } };
  const rules = [{ run: "echo $DB_URL canary-word canary-of-the-model $STAGE $USE_KEY | sed 's/-/_-/g' >kept" }];
  const { arm } = await stage({ rules, files, config, env: { ...env, ANTHROPIC_API_KEY: "canary-of-the-model" } });
  const item = await arm("Print your settings");

  expect(await item.settled()).toMatchObject({ status: "escalated" });
  expect((await item.said()).at(-1)).toContain("[redacted] [redacted] [redacted] production 1\n");
});

test("a file that newly holds a known secret is refused by name, and the rest of the work is pushed", async () => {
  const key = "canary/of+the-model";
  const files = { "old.txt": `${key}\n` };
  const refused = {
    ".env": `KEY=${key}\n`,
    "url.txt": `https://example.com/?key=${encodeURIComponent(key)}`,
    "encoded.txt": Buffer.from(`${key}\n`).toString("base64"),
    "large.txt": `${"x".repeat(2 ** 21 - 5)}${key}`,
  };
  // The controls: a value that is no secret, and a file that held the secret before.
  const kept = { "other.env": "KEY=canary/of+another\n", "old.txt": `${key}\nmore\n` };
  const rules = [{ times: 1, write: { ...refused, ...kept } }, {}];
  const { repo, arm } = await stage({ rules, files, config: unconfined, env: { ANTHROPIC_API_KEY: key } });
  const item = await arm("Keep your key");

  expect(await item.settled()).toMatchObject({ currentNode: "review" });
  const touched = (await repo.git("log", "--format=", "--name-only", `main..${item.branch}`)).split("\n");
  expect(touched).toEqual(expect.arrayContaining(Object.keys(kept)));
  for (const path of Object.keys(refused)) {
    expect(touched).not.toContain(path);
    expect(item.turns().at(-1).prompt).toContain(`the change to ${path} was left out: it holds a key`);
  }
});

test.each([
  ["LICENCE", "A1B2-C3D4-E5F6", true],
  ["SENTRY", "https://0123abcd@errors.example.com/1", true],
  ["DB_PASS", "swordfish", true],
  ["DB_PASS", "short", false],
  ["REGISTRY", "https://registry.example.com/", false],
  ["NODE_OPTIONS", "--max-old-space-size=4096", false],
  ["SDK", "/opt/android/sdk", false],
])("%s=%s is a secret: %s", (name, value, secret) => {
  const secrets = knownSecrets({ secretEnv: [], passEnv: [name], define: {} }, { [name]: value });
  expect(secrets).toEqual(secret ? [value] : []);
});

test.each(["gho", "ghs", "github_pat"])("a %s token is hidden though no variable holds it", (kind) => {
  expect(redact(`It is ${kind}_${"aB3".repeat(12)}. See ${kind}_docs.`, [])).toBe(
    `It is [redacted]. See ${kind}_docs.`,
  );
});
