import type { OperatorConfig } from "../config/operator.js";
import type { Item, Skips } from "../engine/views.js";
import { keywordFor } from "../reading/commands.js";
import { shellWord } from "../shell-word.js";
import { paint, plain } from "./output.js";

export const SKIP_REFUSALS: Record<Skips["rejected"][number]["reason"], string> = {
  unknown: "unknown. `the-loop graph show` lists the loop's nodes and skip sets",
  protected: "protected, so it always runs",
  "already-entered": "already-entered. The item is on it now",
  "already-past": "already-past. The item has left it behind",
};

/** A command for the reader to copy. */
export const typed = (command: string): string => `  ${paint("cyan", command)}`;

const doubleQuoted = (text: string) => (/["$`\\!]/.test(text) ? shellWord(text) : `"${text}"`);

/** What to type next for an item, as this deployment spells it. */
export function howTo(ref: string, config: OperatorConfig) {
  const comment = (text: string) => typed(`the-loop comment ${shellWord(ref)} ${doubleQuoted(text)} --wait`);
  const command = (name: string) => comment(keywordFor(config.routing.control.keywords, name));
  const answers: Record<NonNullable<Item["asks"]>["kind"], string> = {
    selection: `To run every phase:\n${command("execute")}`,
    goal: `To give the goal and its success criteria, on standard input:\n${comment("-")}`,
    approval: `To approve, or with "changes requested: …" to send it back:\n${comment("approved")}`,
    review: `To finish, or with any other words to ask for more:\n${comment("done")}`,
    question: `To answer:\n${comment("<your answer>")}`,
    escalation: `Once the cause is mended:\n${command("resume")}`,
    budget: `Once the limit is raised:\n${command("resume")}`,
  };
  return {
    arm: `To have it done at once, or through the whole process:\n${command("do")}\n${command("start")}`,
    resume: `To go on:\n${command("resume")}`,
    answer: (asks: NonNullable<Item["asks"]>) => answers[asks.kind],
    watch: `The daemon carries on. To watch:\n${typed(`the-loop logs ${shellWord(ref)} --follow`)}`,
  };
}

export const words = {
  emptyTask: 'The task is empty. Say what is wanted: the-loop run "Add a dark theme".',
  emptyComment: "The comment is empty. Give its text, or - to read it from standard input.",
  emptyTitle: 'The title is empty. Say what is wanted: the-loop new "Add a dark theme".',
  twoBodies: "Give the ticket's text with --body or with --body-file, not both.",
  typeText: "Type the text, then press Ctrl-D on a line of its own.",
  longText: "The text is over the 256 KB limit. Shorten it.",
  emptyReason: 'The reason is empty. Say why, for the record: --reason "a one-line fix".',
  unreadable: (file: string, cause: string) => `Cannot read ${file}: ${cause}. Check the path.`,
  noTranscript: (workItem: string) => `No agent has worked on ${workItem} yet.`,
  notDays: (most: number) => `--days takes a whole number from 1 to ${most}.`,
  noOwnLoops: (dir: string) => `There is no loop in ${dir}. \`the-loop loops new <name>\` writes one.`,
  validLoop: (file: string) => `${file} is valid.`,
  notLoopName: (why: string) => `A loop's name ${why}.`,
  loopExists: (file: string) => `${file} exists. Edit it, or choose another name.`,
  wroteLoop: (name: string, file: string) =>
    [
      plain(`Wrote ${file}. Edit it, and then:`),
      typed("the-loop loops validate"),
      typed(`the-loop loops try ${name}`),
    ].join("\n"),
  noSuchLoop: (name: string, names: string[]) => `--loop cannot be ${name} here. Give one of: ${names.join(", ")}.`,
  notOnTickets: (name: string) =>
    `--loop cannot be ${name} here, since that loop works on pull requests only. Give adhoc, work-item, contribution, plan or one of your own.`,
  keywordOff: (name: string) =>
    `The ${name} command is switched off. Give it a keyword under routing.control.keywords in your config.`,
  noGit: "git is not installed. Install it with `sudo apt install git`, or on macOS `xcode-select --install`.",
  noRepository: (dir: string, said: string) =>
    `${dir} is not in a git repository (${said}). Go to one, name one with --repo, or make one with \`git init\` and a first commit.`,
  noCommit: (dir: string) => `The repository at ${dir} has no commit yet. Make one: git add -A && git commit -m Begin`,
  uncommitted: "you have uncommitted changes. The agent starts from your last commit, and will not see them.",
  notAsked:
    "there is no sandbox, and another the-loop process runs the agent, so its requests are granted without asking you.",
  noItems: 'No work items yet. Start one with: the-loop run "<task>"',
  standingStill: "No daemon is running, so the items at work stand still. `the-loop start` carries them on.",
  interrupted: "Interrupted. Nothing is lost.",
  merge: (branch: string, dir: string | null) =>
    `The work is on the branch ${branch}. To take it:\n${typed(`git ${dir ? `-C ${shellWord(dir)} ` : ""}merge ${shellWord(branch)}`)}`,
  nothingToMerge: "No file was changed, so there is nothing to merge.",
  noCheckout: (ref: string) =>
    `${ref} has no checkout on this machine. One is made for its first agent turn, and goes when the item ends.`,
  checkoutRewritten: "The idle checkout was deleted, so its files are written again. Nothing is installed in it yet.",
  pausing: "Pausing the item. If the agent is at work, its turn ends first.",
  notPaused: (ref: string) =>
    `${ref} did not pause, so its checkout is still the agent's. See: the-loop show ${shellWord(ref)}`,
  attached: (ref: string, sandbox: string) =>
    `You are in the checkout of ${ref}, ${sandbox === "none" ? "with no sandbox" : `inside ${sandbox}`}. Leave with \`exit\`.`,
  detached: "The item is paused, and what you changed stays in its checkout.",
};
