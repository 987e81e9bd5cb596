import { expect, test } from "vitest";

/** What the triggers rely on. */
export function triggerContract(start) {
  test("a poll shows each label and assignment, even within the second of the last poll", async () => {
    const { poll, alice, mallory } = await start();
    await poll();
    const number = await mallory.openIssue();
    const [opened] = (await poll()).changed;
    expect(opened).toMatchObject({ number, labels: [], assignees: [] });
    expect(opened.openedAt >= opened.since).toBe(true);
    await alice.label(number, "agent fix");
    expect((await poll()).changed).toMatchObject([{ number, labels: ["agent fix"] }]);
    await alice.assign(number, "bot");
    expect((await poll()).changed).toMatchObject([{ number, assignees: ["bot"] }]);
    expect((await poll()).changed).toEqual([]);
  });

  test("a ticket's events say who labelled and who assigned it, however long its thread", async () => {
    const { tracker, alice, bob, mallory } = await start();
    const number = await mallory.openIssue();
    expect(await tracker.triggers.events(number)).toEqual([]);
    await alice.label(number, "fix");
    for (let count = 0; count < 51; count++) await mallory.comment(number, "Me too");
    await bob.unlabel(number, "fix");
    await bob.assign(number, "bot");
    await alice.assign(number);
    expect(await tracker.triggers.events(number)).toMatchObject([
      { kind: "label", name: "fix", added: true, by: "alice" },
      { kind: "label", name: "fix", added: false, by: "bob" },
      { kind: "assigned", name: "bot", added: true, by: "bob" },
      { kind: "assigned", name: "bot", added: false, by: "alice" },
    ]);
  });

  test("a ticket that we filed is found again, and a copy by someone else is not", async () => {
    const { tracker, repo, mallory } = await start();
    const ticket = { title: "Update the dependencies", body: "<!-- a key -->" };
    await mallory.openIssue(ticket.title, ticket.body);
    const number = await tracker.triggers.file(ticket);
    expect(await repo.issue(number)).toMatchObject(ticket);
    const filedSince = (minutes) => tracker.triggers.filedByUs(new Date(Date.now() + minutes * 60_000).toISOString());
    expect(await filedSince(-5)).toEqual([{ number, body: ticket.body }]);
    expect(await filedSince(5)).toEqual([]);
  });
}
