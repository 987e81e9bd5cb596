import { z } from "zod";
import type { Teams } from "../../engine/ports/teams.js";
import { loginsAt, readTeam } from "../forge/teams.js";
import type { Http } from "../http/http.js";
import { List } from "../http/paging.js";
import { words } from "./words.js";

const teams = z.array(z.object({ id: z.number(), name: z.string() }));

export const giteaTeams = (http: Http): Teams => ({
  codeOwners: { paths: ["CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS", ".github/CODEOWNERS"], hasRegex: true },
  members: (team) =>
    readTeam(team, words.toReadTeams, async () => {
      const [org = "", name] = team.toLowerCase().split("/");
      const all = await new List(http, `/orgs/${encodeURIComponent(org)}/teams`, teams).all();
      const found = all.find((each) => each.name.toLowerCase() === name);
      return found ? loginsAt(http, `/teams/${found.id}/members`) : null;
    }),
});
