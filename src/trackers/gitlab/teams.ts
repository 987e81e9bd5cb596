import { z } from "zod";
import type { Teams } from "../../engine/ports/teams.js";
import type { Http } from "../forge/http.js";
import { List } from "../forge/paging.js";
import { readTeam } from "../forge/teams.js";

const members = z.array(z.object({ id: z.number(), username: z.string() }));

/** A team is a group, with the members that it inherits. */
export const gitlabTeams = (http: Http): Teams => ({
  codeOwners: { paths: ["CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"], hasRegex: false },
  members: (team) =>
    readTeam(team, "an account that can see the group", async () => {
      const all = await new List(http, `/groups/${encodeURIComponent(team)}/members/all`, members).all();
      return all.map(({ username }) => username);
    }),
});
