import { expect, test } from "vitest";
import { sharedStage } from "../scenarios/forge/stage.js";

const stage = sharedStage();

test("the changes and a diff are read between any of an item's commits, and one that it lacks is named in a 404", async () => {
  const { client } = stage.loop;
  const [it] = await stage.inReview();
  const [workItem, path] = [it.ref, it.file];
  const { from, to: first } = await client.changes({ workItem });
  it.on("work", { write: { [path]: "Good morning\n" } });
  await it.say("Please say good morning.");
  const { commit: to } = await it.waitsAt("review", 2);
  expect((await client.changes({ workItem, since: first })).files).toMatchObject([{ path, status: "modified" }]);
  expect((await client.diff({ workItem, path, from: first, to })).patch).toContain("+Good morning");

  const unarmed = await stage.ticket();
  await client.comment({ workItem: unarmed.ref, body: "the-loop pause" });
  const missing = "a".repeat(40);
  const refusal = (ref, commit) => ({
    kind: "unknown",
    message: expect.stringContaining(`${ref} has no commit ${commit}.`),
  });
  await expect(client.changes({ workItem, since: missing })).rejects.toMatchObject(refusal(workItem, missing));
  await expect(client.diff({ workItem, path, from: missing, to })).rejects.toMatchObject(refusal(workItem, missing));
  await expect(client.diff({ workItem, path, from, to: missing })).rejects.toMatchObject(refusal(workItem, missing));
  await expect(client.diff({ workItem: unarmed.ref, path, from, to })).rejects.toMatchObject(
    refusal(unarmed.ref, from),
  );
});

test("a list finds a repository however its name is capitalized", async () => {
  const { ref } = await stage.ticket();
  await stage.loop.client.comment({ workItem: ref, body: "the-loop pause" });
  const { items } = await stage.loop.client.list({ repo: stage.repo.ref.replace("acme", "Acme") });
  expect(items.map((item) => item.ref)).toContain(ref);
});
