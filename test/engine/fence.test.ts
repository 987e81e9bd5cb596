import { expect, test, vi } from "vitest";
import { fenced } from "../../src/engine/fence.js";

test.each(["showPhase", "finish"])("a machine that has lost its claim does not move a ticket by %s", async (call) => {
  const move = vi.fn();
  const ports = { source: () => ({ tracker: { [call]: move }, codeHost: null }), notifiers: {} };
  const { tracker } = fenced(ports, () => Promise.reject(new Error("lost"))).source("jira:SHOP");
  await expect(tracker[call](1, "design")).rejects.toThrow("lost");
  expect(move).not.toHaveBeenCalled();
});
