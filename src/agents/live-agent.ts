import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { TurnRequest } from "../engine/ports/agents.js";
import { itemPaths } from "../workspace/layout.js";
import { itemAccess, type Sandbox, type SandboxSpec } from "../workspace/sandbox.js";
import { type AgentProcess, startAgent } from "./agent-process.js";
import type { Conversation } from "./conversation.js";
import { turnFolders } from "./folders.js";
import type { Launch } from "./launch.js";

/** An agent's process in an item's checkout, which may serve several turns of one conversation. */
export interface LiveAgent {
  process: AgentProcess;
  cwd: string;
  conversation?: Conversation;
  /** Where its running total of cost stands. */
  usd: number;
  canContinue(request: TurnRequest, conversation: string | null): boolean;
  end(): Promise<void>;
}

/** A checkout that was deleted and rebuilt has the same path, but a running process still sees the old one. */
function identityOf(folder: string) {
  const { ino, birthtimeMs } = statSync(folder);
  return `${ino}:${birthtimeMs}`;
}

/** What an agent made read-only stays until the item's folders are removed, and is never used again. */
const discard = (folder: string) => rm(folder, { recursive: true, force: true }).catch(() => {});

/** The agent's home is read from inside its sandbox, where a link that it planted leads nowhere new. */
async function numberFrom(sandbox: Sandbox, spec: SandboxSpec): Promise<number> {
  const child = sandbox.spawn(spec);
  const stuck = setTimeout(child.kill, 10_000);
  child.stderr.resume();
  const [printed] = await Promise.all([text(child.stdout), child.exited]);
  clearTimeout(stuck);
  return Math.max(0, Number(printed) || 0);
}

export async function startLive(
  { home, sandbox }: { home: string; sandbox: Sandbox },
  request: TurnRequest,
  launch: Launch,
  secrets: string[],
  conversation: string | null,
): Promise<LiveAgent> {
  const { work, agentHome, lastTurn } = turnFolders(home, request);
  const throwAway = lastTurn === null;
  const access = itemAccess(home, request.item, request.repo, work);
  const checkout = identityOf(access.cwd);
  if (throwAway) await discard(agentHome);
  const own = throwAway ? join(agentHome, randomUUID()) : agentHome;
  const script = launch.preset?.costAtLoad;
  const usd =
    script && conversation
      ? await numberFrom(sandbox, {
          ...access,
          home: own,
          isOwnCode: true,
          command: ["/bin/sh", "-c", `${script} | tail -n 1 | head -c 40`, "sh", conversation],
        })
      : 0;
  // It must be there from the start, for files that are added while the process lives.
  const { shared } = itemPaths(home, request.item);
  await mkdir(shared, { recursive: true });
  const read = [...access.read, ...launch.read, shared];
  const env = { ...access.env, ...launch.env };
  const { command, models } = launch;
  const { services } = request;
  const process = startAgent(sandbox, { ...access, command, home: own, read, env, models, services }, secrets);
  const live: LiveAgent = {
    process,
    cwd: access.cwd,
    usd,
    canContinue: ({ agent }, wanted) =>
      process.isAlive() &&
      agent === launch.name &&
      wanted === live.conversation?.id &&
      checkout === identityOf(access.cwd),
    async end() {
      await process.end();
      if (throwAway) await discard(agentHome);
    },
  };
  return live;
}
