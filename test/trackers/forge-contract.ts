import { describe, expect, test, vi } from "vitest";
import { codeHostContract } from "./code-host-contract.js";
import { connect } from "./connect.js";
import { feedContract } from "./feed-contract.js";
import { trackerContract } from "./tracker-contract.js";
import { triggerContract } from "./trigger-contract.js";

/** Every contract, for a service that holds both tickets and code. `getHost` gives a started one. */
export function forgeContract(getHost) {
  const start = async () => connect(await getHost());

  describe("as a tracker", () =>
    trackerContract(async () => {
      const { tracker, repo, alice } = await start();
      return { tracker, openTicket: alice.openIssue, say: alice.comment, labels: repo.labels, addLabel: alice.label };
    }));
  describe("its feed", () => feedContract(start));
  describe("triggers", () => triggerContract(start));
  describe("links", () => linkContract(start));
  describe("as a code host", () => codeHostContract(start));
}

function linkContract(start) {
  test("a link names a ticket only in this repository", async () => {
    const { host, repo, tracker, alice } = await start();
    const url = (await repo.issue(await alice.openIssue())).url.replace(/1$/, "7");
    const here = ["#7", `${repo.name}#7`, `${url}#comment-1`];
    const elsewhere = [
      "acme/other#7",
      url.replace(repo.name, "acme/other"),
      url.replace(host.site, "https://example.com"),
    ];
    expect([...here, ...elsewhere].map(tracker.ticketAt)).toEqual([7, 7, 7, null, null, null]);
  });

  test("an upload is fetched from a private repository, within its limit, and no other link is", async () => {
    const { host, repo, tracker, alice } = await start();
    await host.makePrivate?.(repo);
    const link = await alice.upload(await alice.openIssue(), "trace.txt", "0123456789");
    const { name, bytes } = await tracker.attachment(link, 10);
    expect([name, Buffer.from(bytes).toString()]).toEqual(["trace.txt", "0123456789"]);
    await expect(tracker.attachment(link, 9)).rejects.toThrow("over the limit");
    await expect(tracker.attachment(link.replace(/[\da-f]{12}(?=$|\/trace)/, "0".repeat(12)), 10)).rejects.toThrow(
      "it is gone",
    );

    using requests = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("Nothing may be asked for"));
    for (const other of [
      link.replace(host.site, "https://example.com"),
      `${host.site}/api/v1/user`,
      "#1",
      "../a.png",
    ]) {
      expect(await tracker.attachment(other, 10)).toBeNull();
    }
    expect(requests).not.toHaveBeenCalled();
  });
}
