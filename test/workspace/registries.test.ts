import { expect, test } from "vitest";
import { clientSettings } from "../../src/workspace/registries/client-settings.js";
import { ownRegistries, withLogin } from "../../src/workspace/registries/own-settings.js";
import { scratch, write } from "../support/scratch.js";

const FILES = {
  ".npmrc": `; mine
registry = https://mirror.example.com/npm/
@acme:registry=https://git.example.com/api/packages/acme/npm/
@open:registry=https://registry.npmjs.org/
//git.example.com/api/packages/:_authToken=\${MY_TOKEN}
//mirror.example.com/:_auth="${btoa("ada:word=")}"
`,
  ".config/pip/pip.conf": `[global]
# index-url = https://old.example.com/simple
index-url: https://ada:p%40ss@py.example.com/simple
extra-index-url =
    https://pypi.org/simple
    https://more.example.com/simple
`,
  ".cargo/config.toml": `[registries]
acme = { index = "sparse+https://crates.example.com/index/" }
old = { index = "https://crates.example.com/index.git" }
`,
  ".cargo/credentials.toml": '[registries.acme]\ntoken = "Bearer of-cargo"\n',
};

function operator(save = (text) => text) {
  const box = scratch();
  write(box.env.HOME, Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, save(text)])));
  return { ...box, env: { ...box.env, MY_TOKEN: "of-npm" } };
}
const found = (...args) =>
  ownRegistries(...args)
    .filter(({ source }) => !source.startsWith("/etc"))
    .map(({ kind, name, url, authorization }) => [kind, name, url, authorization]);

test.each([
  ["as written", (text) => text],
  ["saved on Windows", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
])("the operator's private registries are found with their logins, %s", (_, save) => {
  expect(found(operator(save).env)).toEqual([
    ["npm", undefined, "https://mirror.example.com/npm/", `Basic ${btoa("ada:word=")}`],
    ["npm", "@acme", "https://git.example.com/api/packages/acme/npm/", "Bearer of-npm"],
    ["pip", undefined, "https://py.example.com/simple", `Basic ${btoa("ada:p@ss")}`],
    ["pip", "extra-2", "https://more.example.com/simple", null],
    ["cargo", "acme", "https://crates.example.com/index/", "Bearer of-cargo"],
  ]);
});

test("a repository's .npmrc can name a registry, and gets neither a variable nor another host's token", () => {
  const { env, root } = operator();
  write(root, {
    ".npmrc": `@acme:registry=https://other.example.com/\${MY_TOKEN}\n//other.example.com/:_authToken=\${MY_TOKEN}`,
  });
  expect(found(env, root)[0]).toEqual(["npm", "@acme", "https://other.example.com/", null]);
});

test("an entry takes its token from tokenEnv or else the operator's files, and the sandbox's settings hold none", () => {
  const { env } = operator();
  const registries = [
    { kind: "npm", url: "https://git.example.com/api/packages/other/npm", name: "@other" },
    { kind: "pip", url: "https://py.example.com/simple/" },
    { kind: "pip", url: "https://more.example.com/simple", name: "more", tokenEnv: "MY_TOKEN" },
    { kind: "cargo", url: "https://crates.example.com/index", name: "acme" },
  ].map((entry) => withLogin(entry, env));
  expect(registries.map(({ secrets }) => secrets[0])).toEqual(["of-npm", "p@ss", "of-npm", "of-cargo"]);

  const hidden = clientSettings(registries, false);
  expect(JSON.stringify(hidden)).not.toMatch(/of-npm|p%40ss|of-cargo/);
  expect(hidden.env).toMatchObject({
    PIP_EXTRA_INDEX_URL: "https://more.example.com/simple",
    CARGO_REGISTRIES_ACME_INDEX: "sparse+https://crates.example.com/index/",
  });
  expect(clientSettings(registries, true).env.PIP_INDEX_URL).toBe("https://ada:p%40ss@py.example.com/simple/");
});
