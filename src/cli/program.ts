import { resolve } from "node:path";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { say } from "./output.js";
import { overview } from "./overview.js";
import { COMMANDS, CONFIG, type CommandEntry, type Flag, GROUPS, ITEM_HELP } from "./table.js";
import { isCommentOnly, usageAdvice } from "./usage-advice.js";

// Text that opens with a list item, "- [x] design", is not a flag. No real argument can hold the NUL that shields it.
const shield = (arg: string) => (/^-+\s/.test(arg) ? `\0${arg}` : arg);
const unshield = (value: unknown) => (typeof value === "string" ? value.replace(/^\0/, "") : value);

function pullNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give the pull request's number, such as 34.");
  return Number(text);
}

function optionOf(flag: Flag): Option {
  const option = new Option(flag.flags, flag.help).makeOptionMandatory(flag.required ?? false);
  if (flag.choices) option.choices(flag.choices);
  if (flag.default) option.default(flag.default, flag.default);
  return option.long === "--pr" ? option.argParser(pullNumber) : option;
}

async function perform(entry: CommandEntry, command: Command): Promise<void> {
  const given = Object.entries(command.optsWithGlobals()).map(([name, value]) => [name, unshield(value)]);
  const options = Object.fromEntries(given);
  options.repoGiven = options.repo !== undefined;
  options.repo = resolve(options.repo ?? ".");
  if (Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name))) {
    await (await import("../outbound.js")).sendFetchThroughProxy(process.env);
  }
  const { default: action } = await entry.load();
  const code = await action(options as never, ...(command.processedArgs.map(unshield) as never[]));
  if (typeof code === "number") process.exitCode = code;
}

function createProgram([first = ""]: string[]): Command {
  const program = new Command("the-loop")
    .version(manifest.version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print help")
    .addOption(optionOf(CONFIG))
    .configureHelp({ showGlobalOptions: true })
    .showSuggestionAfterError(!isCommentOnly(first))
    .exitOverride();
  program.helpInformation = overview;
  const groups = new Map(
    Object.entries(GROUPS).map(([name, about]) => [name, program.command(name).description(about).helpCommand(false)]),
  );
  for (const entry of Object.values(COMMANDS).flat()) {
    const [word = "", ...rest] = entry.usage.split(" ");
    const command = groups.get(word)?.command(rest.join(" ")) ?? program.command(entry.usage);
    // A command of one word, such as `loops`, is also the group of those that begin with it.
    if (rest.length === 0) groups.set(word, command.helpCommand(false));
    for (const flag of entry.flags) command.addOption(optionOf(flag));
    if (entry.usage.includes("item")) command.addHelpText("after", `\n${ITEM_HELP}`);
    command.description(entry.help).action(() => perform(entry, command));
  }
  return program;
}

/** Runs the command that `args` name, and sets the exit code. */
export async function execute(args: string[]): Promise<void> {
  try {
    await createProgram(args).parseAsync(args.map(shield), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    if (error.exitCode !== 0 && error.code !== "commander.help") say(usageAdvice(args, error.code));
  }
}
