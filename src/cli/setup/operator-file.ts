import { type Document, isScalar, isSeq, parseDocument } from "yaml";
import type { OperatorConfig } from "../../config/operator.js";
import { kindIn } from "../../source-kinds.js";
import type { RegistryEntry } from "../../workspace/registries/registry.js";
import type { FoundForge } from "./find-forge.js";

export interface Findings {
  forge: FoundForge | null;
  logins: string[];
  /** Each is null when what the config has should stay. */
  agent: string | null;
  sandbox: "srt" | null;
  /** What the sandbox is to reach from now on. */
  hosts?: string[];
  registries?: RegistryEntry[];
}

/** `text` with the findings added and its comments kept, and each change in words. `config` is what `text` says. */
export function withFindings(text: string, config: OperatorConfig, findings: Findings) {
  const { forge, logins, agent, sandbox, hosts = [], registries = [] } = findings;
  const document = parseDocument(text, { merge: true });
  const changes: string[] = [];

  function set(path: string[], value: string) {
    makeRoom(document, path);
    document.setIn(path, value);
    changes.push(`set ${path.join(".")} to ${value}`);
  }
  function add(path: string[], value: string | RegistryEntry) {
    makeRoom(document, path);
    if (isSeq(document.getIn(path))) document.addIn(path, document.createNode(value));
    else replace(document, path, document.createNode([value]));
    changes.push(`added ${typeof value === "string" ? value : value.url} to ${path.join(".")}`);
  }

  if (forge) {
    for (const [key, value] of Object.entries(forge.settings)) {
      const path = ["trackers", forge.kind, key];
      if (key === "url" || !document.hasIn(path)) set(path, value);
    }
    if (!config.repos.some((repo) => repo.toLowerCase() === forge.repo.toLowerCase())) add(["repos"], forge.repo);

    // A bare login would now hold on the new forge too, where it may be a stranger's.
    const other = config.repos.map(kindIn).find((kind) => kind !== forge.kind);
    const users = ["routing", "authorizedUsers"];
    for (const [at, user] of config.routing.authorizedUsers.entries()) {
      if (other && !user.includes(":")) set([...users, String(at)], `${other}:${user}`);
    }
    for (const login of logins) add(users, other ? `${forge.kind}:${login}` : login);
  }
  if (agent) set(["agents", "default"], agent);
  if (sandbox) set(["sandbox", "kind"], sandbox);
  for (const host of hosts) add(["sandbox", "allowedDomains"], host);
  for (const registry of registries) add(["sandbox", "registries"], registry);

  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return { text: changes.length ? edited.replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n") : text, changes };
}

/** A section whose lines are all commented out is a null, under which no key can be set. */
function makeRoom(document: Document, path: string[]): void {
  for (let depth = 0; depth < path.length; depth++) {
    const above = path.slice(0, depth);
    if (isScalar(document.getIn(above, true))) replace(document, above, document.createNode({}));
  }
}

function replace(document: Document, path: string[], node: { commentBefore?: string | null }): void {
  const old = document.getIn(path, true);
  if (isScalar(old)) node.commentBefore = [old.commentBefore, old.comment].filter(Boolean).join("\n") || null;
  document.setIn(path, node);
}
