import { expect, test } from "vitest";
import { OWN_MARKER } from "../../src/reading/markers.js";

export const ours = (text, key = "k1") => `${OWN_MARKER}\n<!-- the-loop:key:${key} -->\n${text}`;

/**
 * What the comments on tickets, and those on pull requests, do everywhere. `start` gives { comments, open(), labels(number) },
 * where `open` gives the number of a new one. Where people write on the service itself, it also gives
 * `say(number, body)`, which gives the comment's id, and `addLabel(number, name)`. Where the service has limits of its
 * own, it gives `cutsLongComments`, or in `spaceInLabels` what stands for a space.
 */
export function commentsContract(start) {
  test("a comment is posted, edited and removed, and is then gone without an error", async () => {
    const { comments, open } = await start();
    const thread = await open();
    const posted = await comments.post(thread, ours("First"));
    expect(posted).toMatchObject({ thread, body: ours("First"), editedAt: null });
    expect(posted.at).toBe(new Date(posted.at).toISOString());
    expect(await comments.comment(posted.id)).toEqual(posted);

    expect(await comments.edit(posted.id, "Second")).toBe(true);
    expect(await comments.comment(posted.id)).toMatchObject({ body: "Second", at: posted.at });

    await comments.remove(posted.id);
    await comments.remove(posted.id);
    await comments.acknowledge(posted.id);
    expect(await comments.comment(posted.id)).toBeNull();
    expect(await comments.edit(posted.id, "Third")).toBe(false);
  });

  test("a comment of 65,536 characters is posted whole, in any script, or cut visibly", async () => {
    const { comments, open, cutsLongComments } = await start();
    const thread = await open();
    for (const body of ["é".repeat(65_536), "表示x🙂".repeat(13_000), "🙂".repeat(30_000)]) {
      const { id } = await comments.post(thread, body);
      const read = (await comments.comment(id)).body;
      const isCut = read.startsWith(body.slice(0, 1000)) && read.endsWith("characters left out)");
      expect(cutsLongComments ? isCut : read === body, `${body.slice(0, 4)}… reads back the same`).toBe(true);
    }
  });

  test("our comment is found as the 150th of its thread, and a person's copy of it is not ours", async () => {
    const { comments, open, say } = await start();
    const thread = await open();
    await comments.post(await open(), "Elsewhere");
    const posted = [await comments.post(thread, "Status")];
    for (let count = 2; count < 150; count++) {
      if (say) await say(thread, "Checklist");
      else posted.push(await comments.post(thread, "A report"));
    }
    posted.push(await comments.post(thread, "Checklist"));
    expect(await comments.postedByUs(thread)).toEqual(posted);
  });

  test("acknowledging, even twice, does not count as an edit", async () => {
    const { comments, open, say } = await start();
    const thread = await open();
    const id = say ? await say(thread, "the-loop do") : (await comments.post(thread, "the-loop do")).id;
    await comments.acknowledge(id);
    await comments.acknowledge(id);
    expect(await comments.comment(id)).toMatchObject({ body: "the-loop do", editedAt: null });
  });

  test("it has one of our labels at a time, and keeps the others", async () => {
    const { comments, open, labels, addLabel, spaceInLabels = " " } = await start();
    const number = await open();
    const phases = ["loop:design", "loop/needs review"];
    const others = addLabel ? ["bug"] : [];
    await addLabel?.(number, "bug");
    for (const label of [phases[0], phases[1], phases[1], phases[0]]) {
      await comments.setLabel(number, label, phases);
      expect(await labels(number)).toEqual([...others, label.replace(" ", spaceInLabels)]);
    }
    await comments.setLabel(number, null, phases);
    expect(await labels(number)).toEqual(others);
  });
}
