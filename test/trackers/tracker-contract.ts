import { expect, test } from "vitest";
import { LoopError } from "../../src/errors.js";
import { commentsContract } from "./comments-contract.js";

/** What every tracker does. `start` gives { tracker, openTicket(title, body) } and what `commentsContract` asks for. */
export function trackerContract(start) {
  test("a ticket reads as it was written", async () => {
    const { tracker, openTicket } = await start();
    const number = await openTicket("Fix 表示 <b>", "Line one\n\nLine two 🙂");
    expect(await tracker.ticket(number)).toMatchObject({
      title: "Fix 表示 <b>",
      body: "Line one\n\nLine two 🙂",
      open: true,
      isPull: false,
    });
    expect((await tracker.ticket(await openTicket("No body", ""))).body).toBe("");
    await expect(tracker.ticket(999)).rejects.toThrow(LoopError);
  });

  commentsContract(async () => {
    const story = await start();
    return { ...story, comments: story.tracker, open: () => story.openTicket("A ticket", "") };
  });
}
