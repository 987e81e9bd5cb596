import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { scratch, until, write } from "../../support/scratch.js";
import { stage } from "../trust/stage.js";

/**
 * Puts the box's home on a small tmpfs, in a mount namespace that nothing else sees. `enter` goes before a
 * command that should see it.
 */
async function smallDisk(box, megabytes = 16) {
  const own = process.getuid() === 0 ? [] : ["-r"];
  const script = `mount -t tmpfs -o size=${megabytes}m none "$0" && echo mounted && exec cat`;
  const holder = execa("unshare", [...own, "-m", "sh", "-c", script, box.home]);
  onTestFinished(async () => {
    holder.stdin.end();
    await holder;
  });
  await Promise.race([once(holder.stdout, "data"), holder]);
  const home = `/proc/${holder.pid}/root${box.home}`;
  const ballast = join(home, "ballast");
  return {
    home,
    enter: ["nsenter", "-t", `${holder.pid}`, "-m", ...(own.length ? ["-U", "--preserve-credentials"] : [])],
    fill: () => expect(() => appendFileSync(ballast, Buffer.alloc(megabytes * 2 ** 20))).toThrow(/ENOSPC/),
    free: () => rmSync(ballast),
  };
}

test("on a full disk nothing is acknowledged that was not stored, and all goes on once there is room", async () => {
  const box = scratch();
  const disk = await smallDisk(box);
  const rules = [{ when: "Busy", hold: "full", write: { "hi.txt": "hi\n" } }, {}];
  const { repo, agent, loop, arm } = await stage({ box: { ...box, home: disk.home }, through: disk.enter, rules });
  const [idle, busy] = [await arm("Idle"), await arm("Busy")];
  await idle.settled();
  await until(() => agent.turns().length === 2);

  disk.fill();
  agent.letGo("full");
  const refused = await loop.cli(["comment", idle.ref, "Never stored"]);
  expect(refused).toMatchObject({ code: 1, stdout: "" });
  expect.soft(refused.stderr).toMatch(/disk is full[\s\S]*free some space/i);
  const id = await repo.alice.comment(idle.number, "the-loop pause");
  await until(async () => (await loop.client.health()).repos[0].error?.includes("full"));
  await until(() => loop.log().includes("the store failed"));
  expect(await repo.reactions(id)).toEqual([]);

  disk.free();
  const { comments } = await idle.reaches(({ status, settled }) => status === "paused" && settled);
  expect(await repo.reactions(id)).toEqual(["eyes"]);
  expect(JSON.stringify(comments)).not.toContain("Never stored");
  expect(await busy.settled()).toMatchObject({ currentNode: "review", status: "waiting" });
  expect(await repo.file(busy.branch, "hi.txt")).toBe("hi\n");
  expect(await busy.said()).toHaveLength(1);
});

test("on a full disk status says so, and stop and cleanup are still taken, with or without a daemon", async () => {
  const box = scratch();
  const disk = await smallDisk(box, 40);
  const rules = [{ when: "Busy", steps: [{ run: "head -c 6000000 /dev/zero >~/hoard" }, { hold: "for ever" }] }, {}];
  const { repo, loop, arm } = await stage({ box: { ...box, home: disk.home }, through: disk.enter, rules });
  const [idle, busy] = [await arm("Idle"), await arm("Busy")];
  await idle.settled();
  await until(() => statSync(join(busy.paths.agentHomes, "scripted/hoard")).size === 6_000_000);
  expect((await loop.cli(["status"])).stdout).not.toContain("is full");

  disk.fill();
  expect((await loop.cli(["status"])).stdout).toMatch(/Disk +The disk .* is full/);
  await repo.alice.comment(busy.number, "the-loop stop");
  await busy.reaches(({ status, settled }) => status === "stopped" && settled);
  disk.fill();
  expect(await loop.cli(["comment", busy.ref, "the-loop cleanup"])).toMatchObject({ code: 0 });
  await busy.reaches(({ currentNode, settled }) => currentNode === "cleanup" && settled);
  expect(existsSync(busy.paths.checkout)).toBe(false);
  await until(async () => (await loop.client.health()).disk.problem === null);

  await loop.stop();
  disk.fill();
  expect(await loop.cli(["comment", idle.ref, "the-loop cleanup", "--wait"])).toMatchObject({ code: 0 });
  expect(existsSync(idle.paths.checkout)).toBe(false);
});

test("with no caps set, an agent that fills the disk fails its own item, and the next one finishes", async () => {
  const box = scratch();
  const disk = await smallDisk(box);
  const rules = [{ when: "Fill", write: { "kept.txt": "work\n" }, run: "head -c 17000000 /dev/zero >filler" }, {}];
  const { repo, arm } = await stage({ box: { ...box, home: disk.home }, through: disk.enter, rules });
  const filler = await arm("Fill the disk");

  expect(await filler.settled()).toMatchObject({ status: "escalated" });
  expect((await filler.said()).at(-1)).toMatch(/filled the disk.*were deleted: filler\./);
  expect(await repo.file(filler.branch, "kept.txt")).toBe("work\n");
  expect(await (await arm("Be modest")).settled()).toMatchObject({ currentNode: "review", status: "waiting" });
});

test("a daemon with an unreadable store does not start or touch it, and hears what it missed once it is restored", async () => {
  const { box, repo, loop, arm } = await stage();
  const item = await arm("Wait for me");
  await item.settled();
  await loop.stop();
  const store = join(box.home, "store.db");
  // Otherwise a copy of store.db would not be a backup.
  expect(statSync(`${store}-wal`, { throwIfNoEntry: false })?.size ?? 0).toBe(0);
  const backup = readFileSync(store);
  const damaged = Buffer.from(backup).fill("x", 4096);
  write(box.home, { "store.db": damaged });
  const id = await repo.alice.comment(item.number, "the-loop pause");

  await expect(loop.start()).rejects.toThrow(/did not start: error: .*store.*backup/s);
  expect(readFileSync(store).equals(damaged)).toBe(true);
  expect(await repo.reactions(id)).toEqual([]);

  write(box.home, { "store.db": backup });
  await loop.start();
  await loop.hasStatus(item.ref, "paused");
});
