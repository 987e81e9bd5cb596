import { z } from "zod";
import type { Teams } from "../../engine/ports/teams.js";
import { readTeam } from "../forge/teams.js";
import type { Http } from "../http/http.js";
import { List } from "../http/paging.js";
import { words } from "./words.js";

const members = z.array(z.object({ id: z.number(), username: z.string() }));

/** A team is a group, with the members that it inherits. */
export const gitlabTeams = (http: Http): Teams => ({
  codeOwners: { paths: ["CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"], hasRegex: false },
  members: (team) =>
    readTeam(team, words.toReadTeams, async () => {
      const all = await new List(http, `/groups/${encodeURIComponent(team)}/members/all`, members).all();
      return all.map(({ username }) => username);
    }),
});
