import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { createSources, repoOfUrl } from "../../src/trackers/sources.js";
import { scratch } from "../support/scratch.js";

export function accessContract(start) {
  test("git can push with the remote's credential, and the forge's URLs lead back to the repository", async () => {
    const { host, repo, tracker, codeHost, alice } = await start();
    expect(await codeHost.defaultBranch()).toBe("dev");
    const { url, authorization } = await codeHost.remote();
    const { env, repo: local, git } = scratch();
    const cwd = local();
    const push = ["-c", `http.extraHeader=Authorization: ${authorization}`, "push", url, "HEAD:refs/heads/work"];
    await promisify(execFile)("git", push, { cwd, env });
    expect(await repo.head("work")).toBe(git(cwd, "rev-parse", "HEAD"));

    const number = await alice.openIssue();
    expect(repoOfUrl(host.settings, url)).toEqual({ repo: repo.ref, number: null });
    expect(repoOfUrl(host.settings, (await tracker.ticket(number)).url)).toEqual({ repo: repo.ref, number });
  });

  test("the account is named, with what it lacks", async () => {
    const { host, repo, feed } = await start();
    expect(await feed.access()).toEqual({ login: "bot", lacks: [] });
    expect(await createSources(host.settings, host.envOf("mallory"))(repo.ref).feed.access()).toEqual({
      login: "mallory",
      lacks: [`mallory cannot push to ${repo.name}. Give that account write access.`],
    });
  });

  test("a team's members are listed, and an unknown team names the fix", async () => {
    const { host, repo } = await start();
    const { teams } = createSources(host.settings, host.envOf("bob"))(repo.ref);
    expect((await teams.members("acme/writers")).sort()).toEqual(["alice", "bob", "bot"]);
    await expect(teams.members("acme/nobody")).rejects.toThrow("The team @acme/nobody cannot be read. Check its name");
  });

  test("an unknown repository names the fix", async () => {
    const { host } = await start();
    const unknown = createSources(host.settings, host.env)(`${host.kind}:acme/nowhere`).feed.poll(null);
    await expect(unknown).rejects.toThrow(/404.*name is right/);
  });

  test("an acknowledgement is one reaction, and a label that two tickets need at once is made once", async () => {
    const { repo, tracker, alice } = await start();
    const numbers = [await alice.openIssue(), await alice.openIssue()];
    const id = await alice.comment(numbers[0], "the-loop do");
    await tracker.acknowledge(id);
    await tracker.acknowledge(id);
    expect(await repo.reactions(id)).toEqual(["eyes"]);
    await Promise.all(numbers.map((number) => tracker.setLabel(number, "loop:work", ["loop:work"])));
    expect(await repo.labels(numbers[1])).toEqual(["loop:work"]);
    expect(await repo.labels()).toEqual(["loop:work"]);
  });
}
