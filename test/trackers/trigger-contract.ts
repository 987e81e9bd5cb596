import { expect, test } from "vitest";
import { ours } from "./comments-contract.js";

/** What the triggers rely on. */
export function triggerContract(start) {
  test("a poll shows each label and assignment, even within the second of the last poll", async () => {
    const { poll, alice, mallory, bot, spaceInLabels = " " } = await start();
    const label = `agent${spaceInLabels}fix`;
    await poll();
    const number = await mallory.openIssue();
    const [opened] = (await poll()).changed;
    expect(opened).toMatchObject({ number, labels: [], assignees: [] });
    expect(opened.openedAt >= opened.since).toBe(true);
    await alice.label(number, label);
    expect((await poll()).changed).toMatchObject([{ number, labels: [label] }]);
    await alice.assign(number, bot.login);
    expect((await poll()).changed).toMatchObject([{ number, assignees: [bot.login] }]);
    expect((await poll()).changed).toEqual([]);
  });

  test("a ticket's events say who labelled and who assigned it, however long its thread", async () => {
    const { tracker, alice, bob, mallory, bot } = await start();
    const number = await mallory.openIssue();
    expect(await tracker.triggers.events(number)).toEqual([]);
    await alice.label(number, "fix");
    for (let count = 0; count < 51; count++) await mallory.comment(number, "Me too");
    await bob.unlabel(number, "fix");
    await bob.assign(number, bot.login);
    await alice.assign(number);
    expect(await tracker.triggers.events(number)).toMatchObject([
      { kind: "label", name: "fix", added: true, by: alice.login },
      { kind: "label", name: "fix", added: false, by: bob.login },
      { kind: "assigned", name: bot.login, added: true, by: bob.login },
      { kind: "assigned", name: bot.login, added: false, by: alice.login },
    ]);
  });

  test("a ticket that we filed is found again, and a copy by someone else is not", async () => {
    const { tracker, mallory } = await start();
    const ticket = { title: "Update the dependencies", body: ours("Minor versions only.") };
    await mallory.openIssue(ticket.title, ticket.body);
    const number = await tracker.triggers.file(ticket);
    expect(await tracker.ticket(number)).toMatchObject(ticket);
    const filedSince = (minutes) => tracker.triggers.filedByUs(new Date(Date.now() + minutes * 60_000).toISOString());
    expect(await filedSince(-5)).toEqual([{ number, body: ticket.body }]);
    expect(await filedSince(5)).toEqual([]);
  });
}
