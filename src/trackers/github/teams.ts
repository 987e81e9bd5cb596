import type { Teams } from "../../engine/ports/teams.js";
import type { Http } from "../forge/http.js";
import { loginsAt, readTeam } from "../forge/teams.js";

export const githubTeams = (http: Http): Teams => ({
  codeOwners: { paths: [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"], hasRegex: false },
  members(team) {
    const [org = "", slug = ""] = team.split("/").map(encodeURIComponent);
    const right = "read access to the organization's Members, or the read:org scope";
    return readTeam(team, right, () => loginsAt(http, `/orgs/${org}/teams/${slug}/members`));
  },
});
