import type { CodeHost } from "./code-host.js";
import type { Feed } from "./feed.js";
import type { Teams } from "./teams.js";
import type { Tracker } from "./tracker.js";

/**
 * A repository or a project, named as in the config: `kind:name`. Its adapter gives these three ports.
 * A call that may work later throws `Outage`, and one that will not throws `LoopError`. No write is retried in there.
 */
export interface Source {
  tracker: Tracker;
  /** Null if it holds only tickets. The config then says which repository their code goes to. */
  codeHost: CodeHost | null;
  /** Null for a local repository, where nothing happens that we do not hear of. */
  feed: Feed | null;
  teams?: Teams;
}
