import { expect, test, vi } from "vitest";
import { callersOf, mayAnswerNow } from "../../src/engine/operations/rights.js";
import { Outage } from "../../src/errors.js";

const bob = { forge: "github", login: "bob" };

function authorizing(members) {
  const ports = {
    rules: { authorizedUsers: ["@acme/dev"] },
    store: { receive: async () => [] },
    source: () => ({ teams: { members } }),
    log: () => {},
  };
  return { engine: { ports }, repos: ["github:acme/shop"] };
}

test("a page that is read again and again asks the forge for a team once", async () => {
  const members = vi.fn(async () => ["bob"]);
  const callerOf = callersOf(authorizing(members), { operators: [], keepMs: 60_000 });
  expect([await callerOf(bob).isAuthorized(), await callerOf(bob).isAuthorized()]).toEqual([true, true]);
  expect(members).toHaveBeenCalledOnce();
});

test("while a team cannot be read, its member keeps the page but cannot answer", async () => {
  const deps = authorizing(vi.fn().mockResolvedValueOnce(["bob"]).mockRejectedValue(new Outage("GitHub is down.")));
  const callerOf = callersOf(deps, { operators: [], keepMs: 0 });
  await callerOf(bob).isAuthorized();
  expect(await callerOf(bob).isAuthorized()).toBe(true);
  expect(await callerOf({ ...bob, login: "carol" }).isAuthorized()).toBe(false);
  await expect(mayAnswerNow(deps, bob)).rejects.toThrow("GitHub is down.");
});
