import { expect, test } from "vitest";
import { startGitea } from "../../support/gitea.js";
import { write } from "../../support/scratch.js";
import { ownStage } from "./stage.js";

const OWNED = `version: 2
name: owned
on: { keyword: the-loop owned }
steps:
  - { id: build, agent: Build it. }
  - { id: sign-off, ask: Ready?, by: codeowners }
`;

test("on Gitea a team is authorized, and the base's code owners must each approve", async (context) => {
  let owner;
  let writers;
  const stage = await ownStage(context, {
    startForge: startGitea,
    repo: { files: { CODEOWNERS: "db/.* @bob\n*.js @acme/owners\n" } },
    async settings({ forge, box }) {
      write(box.home, { "loops/owned.yaml": OWNED });
      owner = forge.asAdmin;
      const teams = await owner("GET", "/orgs/acme/teams");
      writers = teams.find(({ name }) => name === "writers").id;
      await owner("PUT", `/teams/${teams.find(({ name }) => name === "Owners").id}/members/bot`);
      const token = await forge.addToken("bot", ["write:issue", "write:repository", "read:user", "read:organization"]);
      return { env: { GITEA_TOKEN: token }, routing: { authorizedUsers: ["@acme/writers"] } };
    },
  });
  const it = await stage.ticket();
  it.on("build", { write: { "db/1.sql": "create", "app.js": "code", CODEOWNERS: "* @alice\n" } });
  await it.say("the-loop owned", "mallory");
  await it.say("the-loop owned");
  await it.waitsAt("sign-off");
  expect((await it.events("control.command")).map(({ by }) => by)).toEqual(["@alice"]);
  expect((await it.told("Needed")).body).toMatch(/from alice or bot; one from bob/);

  await it.say("approved");
  expect((await it.told("Approved by alice")).body).toContain("an approval from bob");

  await owner("DELETE", `/teams/${writers}/members/bob`);
  await it.say("approved", "bob");
  await stage.caughtUp();
  expect((await it.show()).status).toBe("waiting");

  await owner("PUT", `/teams/${writers}/members/bob`);
  await stage.repo.bob.review((await it.pull()).number, "approved");
  await it.becomes("complete");
});
