import { existsSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { join } from "node:path";
import { LoopError } from "../../errors.js";
import { refOf } from "../../process/ref.js";
import { itemPaths } from "../../workspace/layout.js";
import { itemAccess } from "../../workspace/sandbox.js";
import { createWorkspaces } from "../../workspace/workspace.js";
import { type Connection, withItem } from "../connection.js";
import { interruption } from "../interruption.js";
import { untilSettled } from "../live/carry.js";
import { createNarrator } from "../live/narrator.js";
import { keyword } from "../live/walk.js";
import type { Options } from "../options.js";
import { say } from "../output.js";
import { workingSandbox } from "../preflight.js";
import { howTo, words } from "../words.js";

const MARK_EVERY_MS = 60 * 60 * 1000;
const AT_WORK = ["pending", "working", "waiting"];

async function pause(connection: Connection, workItem: string): Promise<void> {
  const { operations } = connection;
  const tell = await createNarrator(operations, workItem);
  if (AT_WORK.includes((await operations.show({ workItem })).status)) {
    say(words.pausing);
    await operations.comment({ workItem, body: keyword(connection, "pause") });
  }
  const item = await untilSettled(connection, workItem, tell, interruption().signal);
  if (!item.settled || AT_WORK.includes(item.status)) throw new LoopError("refused", words.notPaused(workItem));
}

export default async function attach(options: Options, item: string): Promise<void> {
  // The store is let go before the shell opens, so that a daemon can start meanwhile.
  const { connection, ref, repo, sandbox } = await withItem(options, item, async (connection, ref) => {
    const { codeRepo: repo = refOf(ref).repo } = await connection.operations.show({ workItem: ref });
    if (!existsSync(itemPaths(connection.home, ref).checkoutState))
      throw new LoopError("refused", words.noCheckout(ref));
    const sandbox = await workingSandbox(connection);
    await pause(connection, ref);
    return { connection, ref, repo, sandbox };
  });

  const { home, config } = connection;
  const paths = itemPaths(home, ref);
  // The daemon leaves a checkout alone for a day after this time.
  const markInUse = () => utimes(paths.checkoutState, new Date(), new Date()).catch(() => {});
  await markInUse();
  setInterval(markInUse, MARK_EVERY_MS).unref();
  if (!existsSync(paths.checkout)) say(words.checkoutRewritten);
  const open = createWorkspaces({ home, env: process.env, sandbox, testMinutes: config.limits.testMinutes });
  await open({ item: ref, repo, remote: () => Promise.reject(new Error("not fetching")) }).reopenCheckout();

  const shell = sandbox.which(process.env.SHELL || "sh") ?? "/bin/sh";
  // Ctrl-C must reach the shell without ending this process.
  process.on("SIGINT", () => {});
  say(words.attached(ref, sandbox.kind));
  await sandbox.interactive({
    ...itemAccess(home, ref, repo),
    command: [shell],
    home: join(paths.agentHomes, ".attach"),
  });
  say(`${words.detached} ${howTo(ref, config).resume}`);
}
