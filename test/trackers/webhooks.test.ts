import { createHmac } from "node:crypto";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { adapterOf } from "../../src/trackers/adapters.js";

const events = createRequire(import.meta.url)("@octokit/webhooks-examples");
const sign = (secret, text) => createHmac("sha256", secret).update(text).digest("hex");
const read = (kind, headers, text, secret = "secret") =>
  adapterOf(kind).readWebhook(secret, { header: (name) => headers[name], body: Buffer.from(text) });
const fromGitHub = (event, text) =>
  read("github", { "x-github-event": event, "x-hub-signature-256": `sha256=${sign("secret", text)}` }, text);

const review = JSON.stringify({ repository: { full_name: "acme/shop" }, pull_request: { number: 7 }, note: "表示" });

test("the signature in GitHub's documentation verifies", () => {
  const headers = { "x-hub-signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17" };
  expect(read("github", headers, "Hello, World!", "It's a Secret to Everybody").verified).toBe(true);
});

test("every published example is read", () => {
  const named = new Set();
  for (const { name, examples } of events) {
    for (const example of examples) {
      const webhook = fromGitHub(name, JSON.stringify(example));
      const { repository, pull_request, issue } = example;
      expect(webhook).toMatchObject({
        verified: true,
        repo: repository?.full_name ? `github:${repository.full_name}` : null,
      });
      if (pull_request) expect(webhook.pulls).toEqual([pull_request.number]);
      if (issue) expect(webhook.pulls).toEqual(issue.pull_request ? [issue.number] : []);
      if (webhook.checks) named.add(webhook.pulls.length > 0 ? `${name} of a pull request` : name);
    }
  }
  expect([...named]).toEqual(
    expect.arrayContaining(["status", "check_run of a pull request", "check_suite of a pull request"]),
  );
  expect([...named]).not.toContain("push");
});

test("a wrong, missing or malformed signature, a changed byte and an empty secret all fail", () => {
  const signed = (value) => ({ "x-hub-signature-256": value });
  const right = `sha256=${sign("secret", review)}`;
  for (const value of [undefined, "", "sha256=", `sha256=${sign("other", review)}`, `${right}0`, "é".repeat(64)]) {
    expect(read("github", signed(value), review)).toEqual({ verified: false });
  }
  expect(read("github", signed(right), `${review} `)).toEqual({ verified: false });
  expect(read("github", signed(`sha256=${sign("", review)}`), review, "")).toEqual({ verified: false });
});

test.each(["gitea", "forgejo"])("%s's headers are read", (name) => {
  const headers = { [`x-${name}-signature`]: sign("secret", review), [`x-${name}-event`]: "status" };
  expect(read("gitea", headers, review)).toEqual({ verified: true, repo: "gitea:acme/shop", pulls: [7], checks: true });
});

test("a payload sent as a form reads the same", () => {
  const form = new URLSearchParams({ payload: review }).toString();
  expect(fromGitHub("pull_request", form)).toMatchObject({ repo: "github:acme/shop", pulls: [7] });
});

test.each(["", "null", "[]", "{", '{"repository":7,"pull_request":{"number":"7"}}'])(
  "a signed %j names nothing",
  (text) => {
    expect(fromGitHub("ping", text)).toEqual({ verified: true, repo: null, pulls: [], checks: false });
  },
);
