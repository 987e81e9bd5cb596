import type { Health } from "../../src/engine/views.js";
import { listLink } from "../data/route.js";
import { count } from "../format.js";
import { Badge } from "../ui/badges.js";
import { Empty } from "../ui/states.js";
import { Time } from "../ui/time.js";
import { words } from "../words.js";

function Poll({ path, polledAt, error }: Health["repos"][number]) {
  if (error) return <Badge look={["alert", "bad"]}>Failing</Badge>;
  if (path) return <Badge look={["terminal", "plain"]}>Local</Badge>;
  return polledAt ? (
    <Badge look={["check", "good"]}>Watched</Badge>
  ) : (
    <Badge look={["clock", "plain"]}>Not polled yet</Badge>
  );
}

export function Repositories({ repos }: Pick<Health, "repos">) {
  if (repos.length === 0) return <Empty says={words.health.noRepos} />;
  return (
    <ul className="card rows">
      {repos.map((repo) => (
        <li key={repo.repo} className="entry">
          <span className="row-text">
            <a href={listLink({ repo: repo.repo })}>{repo.repo}</a>
            <span className="facts">
              {repo.path && <span>{repo.path}</span>}
              {repo.polledAt && (
                <span>
                  last read <Time at={repo.polledAt} />
                </span>
              )}
              {repo.quota && (
                <span>
                  {count(repo.quota.remaining)} of {count(repo.quota.limit)} requests left, renewed{" "}
                  <Time at={repo.quota.resetAt} />
                </span>
              )}
            </span>
          </span>
          <Poll {...repo} />
        </li>
      ))}
    </ul>
  );
}
