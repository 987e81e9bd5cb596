import { expect, test } from "vitest";
import { githubGraphql } from "../../src/trackers/github/urls.js";
import { createSources, repoOfUrl } from "../../src/trackers/sources.js";
import { settingsWith } from "../support/forge/harness.js";

const on = (github, gitea = "https://example.org/git/") =>
  settingsWith({
    gitlab: { url: "https://gitlab.com" },
    github: { url: github, tokenEnv: "GITHUB_TOKEN" },
    gitea: { url: gitea, tokenEnv: "GITEA_TOKEN" },
  });

test.each([
  ["https://github.com/acme/shop", "github:acme/shop", null],
  ["https://alice@GitHub.com/acme/shop.js.git/\n", "github:acme/shop.js", null],
  ["git@github.com:acme/shop.git", "github:acme/shop", null],
  ["git@github.com:37signals/shop.git", "github:37signals/shop", null],
  ["ssh://git@ssh.github.com:443/acme/shop.git", "github:acme/shop", null],
  ["https://www.github.com/acme/shop/issues/12#issuecomment-3", "github:acme/shop", 12],
  ["https://github.com/acme/shop/pull/34/files?w=1", "github:acme/shop", 34],
  ["https://example.org/git/acme/shop/pulls/5", "gitea:acme/shop", 5],
  ["git@gitlab.com:acme/platform/shop.git", "gitlab:acme/platform/shop", null],
  ["https://gitlab.com/acme/platform/shop/-/issues/12#note_3", "gitlab:acme/platform/shop", 12],
  ["https://gitlab.com/acme/shop/-/work_items/12", "gitlab:acme/shop", 12],
  ["ssh://git@example.org:2222/acme/shop.git", "gitea:acme/shop", null],
])("%j is %s", (url, repo, number) => {
  expect(repoOfUrl(on("https://api.github.com"), url)).toEqual({ repo, number });
});

test.each([
  "https://github.com.example.net/acme/shop",
  "https://example.org/acme/shop",
  "https://example.org:8443/git/acme/shop",
  "https://github.com/acme",
  "/srv/git/acme/shop.git",
  "github:acme/shop#12",
  "fix the cart: now",
  "",
])("%j is no forge's", (url) => {
  expect(repoOfUrl(on("https://api.github.com"), url)).toBeNull();
});

test.each([
  ["https://api.github.com", "https://github.com", "https://api.github.com/graphql"],
  ["https://api.acme.ghe.com/", "https://acme.ghe.com", "https://api.acme.ghe.com/graphql"],
  ["https://api.example.com/api/v3/", "https://api.example.com", "https://api.example.com/api/graphql"],
  ["http://127.0.0.1:4001", "http://127.0.0.1:4001", "http://127.0.0.1:4001/graphql"],
])("the API at %s belongs to the site %s", (api, site, graphql) => {
  expect(repoOfUrl(on(api), `${site}/acme/shop.git`)?.repo).toBe("github:acme/shop");
  expect(githubGraphql(api)).toBe(graphql);
  const { forge } = createSources(on(api), {})("github:acme/shop").codeHost;
  expect(forge.fileUrl("abc", "docs/a b#1.md")).toBe(`${site}/acme/shop/blob/abc/docs/a%20b%231.md`);
});
