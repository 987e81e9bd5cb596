import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { git } from "../git.js";
import { SHOP } from "./shop.js";
import { demoWords } from "./words.js";

/** How long the scripted agent lingers on each step when someone is watching. */
const PACE_MS = 350;

export function scriptedSettings(isWatched: boolean) {
  const program = fileURLToPath(new URL("demo-agent.js", import.meta.url));
  const command = [process.execPath, program, String(isWatched ? PACE_MS : 0)];
  return { agents: { default: "scripted", define: { scripted: { command } } }, sandbox: { kind: "none" } };
}

/**
 * Makes the demo's repository, and a home of its own with these settings. `keepsEnvironment` passes on the operator's
 * environment, since a real agent needs its key or login.
 */
export async function createDemoHome(settings: object, keepsEnvironment: boolean) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "the-loop-demo-")));
  const [path, home] = [join(root, "shop"), join(root, "the-loop")];
  const scratch = {
    PATH: `${dirname(process.execPath)}:${process.env.PATH ?? "/usr/bin:/bin"}`,
    HOME: join(root, "home"),
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const files = {
    [join(scratch.HOME, ".gitconfig")]: "[user]\n\tname = the-loop demo\n\temail = demo@example.com\n",
    [join(home, "cli-config.yaml")]: `${JSON.stringify(settings, null, 2)}\n`,
    ...Object.fromEntries(Object.entries(SHOP).map(([name, text]) => [join(path, name), text])),
  };
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  const inShop = (...args: string[]) => git(path, args, demoWords.noRepository, scratch);
  await inShop("init", "--initial-branch=main");
  await inShop("add", "--all");
  await inShop("commit", "--message=Open the shop");
  const env = { ...(keepsEnvironment ? process.env : scratch), THE_LOOP_HOME: home, THE_LOOP_CLI_CONFIG: undefined };
  return { path, home, env };
}
