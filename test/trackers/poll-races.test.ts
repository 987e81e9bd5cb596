import { expect, onTestFinished, test, vi } from "vitest";
import { startGitHub } from "../support/github/index.js";
import { connect } from "./connect.js";
import { bodies } from "./feed-contract.js";

test("a comment written while a forge without ETags is slow to send its list is not lost", async () => {
  const { poll, alice } = await connect(await startGitHub());
  const number = await alice.openIssue();
  const realFetch = fetch;
  let beforeAnswering = async () => {};
  const spy = vi.spyOn(globalThis, "fetch").mockImplementation(async (url, init) => {
    const reply = await realFetch(url, init);
    if (!String(url).includes("/issues/comments?")) return reply;
    await beforeAnswering();
    return new Response(reply.body, { status: reply.status, headers: { date: new Date().toUTCString() } });
  });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
  onTestFinished(() => {
    vi.useRealTimers();
    spy.mockRestore();
  });
  await poll();

  await alice.comment(number, "before");
  beforeAnswering = async () => {
    await alice.comment(number, "meanwhile");
    vi.setSystemTime(Date.now() + 90_000);
  };
  expect(bodies(await poll())).toEqual(["before"]);
  beforeAnswering = async () => {};
  expect(bodies(await poll())).toEqual(["meanwhile"]);
});

test("a comment written between the two lists of a poll still comes with its pull request", async () => {
  const { host, poll, alice } = await connect(await startGitHub());
  await alice.push("topic", { "a.txt": "a\n" });
  const pull = await alice.openPull({ branch: "topic" });
  await poll();

  host.beforeNext(/\/issues\?/, () => alice.comment(pull, "Looks good"));
  expect(await poll()).toMatchObject({ comments: [], changed: [{ number: pull }] });
  expect(await poll()).toMatchObject({ comments: [{ body: "Looks good" }], changed: [{ number: pull, isPull: true }] });
});
