import type { Teams } from "../../engine/ports/teams.js";
import { loginsAt, readTeam } from "../forge/teams.js";
import type { Http } from "../http/http.js";
import { words } from "./words.js";

export const githubTeams = (http: Http): Teams => ({
  codeOwners: { paths: [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"], hasRegex: false },
  members(team) {
    const [org = "", slug = ""] = team.split("/").map(encodeURIComponent);
    return readTeam(team, words.toReadTeams, () => loginsAt(http, `/orgs/${org}/teams/${slug}/members`));
  },
});
