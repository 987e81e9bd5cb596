import { REPO_CONFIG_FILE } from "../../config/repo.js";
import type { LeftOut } from "../../config/suites/suite.js";
import { KEYED_KINDS, SOURCE_KINDS } from "../../source-kinds.js";
import { ASKED_FOR, adapterOf, KINDS, type Kind } from "../../trackers/adapters.js";

const FORGES = KINDS.filter((kind) => !KEYED_KINDS.includes(kind));
const either = (names: string[]) => names.join(", ").replace(/, (?!.*, )/, " or ");
const titlesOf = (kind: Kind) => [adapterOf(kind).title, ...(adapterOf(kind).otherTitles ?? [])];

import type { Person } from "../../engine/ports/feed.js";

export const OPERATOR_FILE = `# Your settings for the-loop. \`the-loop doctor\` checks them, and a running daemon picks up a change.
# Secrets never go here: a key that ends in Env names an environment variable.

# The repositories to watch, as ${either(FORGES.map((kind) => `${kind}:${SOURCE_KINDS[kind].name.shown}`))}. Local tickets need no entry.
repos: []

routing:
  # Only these people's comments start work and answer gates.
  authorizedUsers: []

agents:
  # claude, codex, gemini or opencode.
  default: claude

sandbox:
  # bubblewrap on Linux, srt on macOS. With none, agents have your home and your rights.
  kind: bubblewrap
  # With restricted, agents and tests reach only the model and the hosts below, and never see the model key.
  network: restricted
  allowedDomains: []

limits:
  # A turn or a test run that goes over one of these is stopped.
  memoryMb: 16384
  diskMb: 51200
  processes: 2048
`;

const NAMED = 10;
const LEFT_OUT: Record<LeftOut["why"], string> = {
  sample: "as examples, fixtures or other people's code",
  "no-tests": "since no way to test them was recognised",
  browser: "since they need a browser and a running site, the end-to-end tests of",
  "second-build": "as a second build of the same folder",
};

const PEOPLE_SHOWN = 20;

const entries = (kind: string, people: Person[]) =>
  people
    .slice(0, PEOPLE_SHOWN)
    .map(({ id, name }) => `\n  - ${kind}:${id}   # ${name}`)
    .join("");

/** What `init` and `doctor` say. */
export const words = {
  ask: {
    site: (host: string) =>
      `If ${host} is ${either(titlesOf(ASKED_FOR))}, what is its web address? Leave it empty for local tickets only.`,
    login: (repo: string, guess?: string) =>
      `Whose comments on ${repo} should the-loop obey? ${guess ? `The token is ${guess}'s: if that is a bot, type your own login in its place.` : "Give your own login."} Add your colleagues' after commas.`,
    test: "What command runs this repository's tests? Leave it empty if there are none.",
    record:
      "Where should the-loop keep its record of each ticket? With aside, a pull request holds only the change. With branch, the record is committed too.",
    notRecord: "Type branch or aside.",
    notAddress: "Begin it with https:// or http://",
    notLogin: "Give logins with commas between them, such as alice, bob.",
    cancelled: "Stopped. Nothing was written.",
  },

  oldGit: (version: string, least: string) => `git ${version} is too old. Install ${least} or later.`,
  outsideRepository: "Run this in a repository to try its config and tests too.",

  noRemote: "There is no remote called origin, so tickets here are local.",
  originIsFolder: "origin is a folder and not a forge, so tickets here are local.",
  unknownForge: (host: string) =>
    `origin (${host}) did not answer as ${either(FORGES.flatMap(titlesOf))}, so tickets here are local. If it is one of them, set its url under trackers, and run \`the-loop init\` again.`,
  secondSite: (kind: string, url: string) =>
    `The config already has another address in trackers.${kind}.url, so tickets here are local. To watch ${url} too, set up a second THE_LOOP_HOME.`,
  postsAs: (repo: string, login: string) => `${repo}, as ${login}`,
  ownToken: (login: string) =>
    `the-loop posts as ${login}, and also takes commands from ${login}.\nIf that is a bot, put your own login in its place in routing.authorizedUsers.\nIf it is you, you get no notifications of its posts, and cannot give a required review on its pull requests. A bot account's token avoids both.`,
  nobody: (repo: string) => `Nobody may give commands on ${repo}. Add your login to routing.authorizedUsers.`,
  ids: {
    known: (kind: string, { id, name }: Person) => `${kind}:${id} is ${name}`,
    notAnId: (kind: string, given: string, found: Person[]) =>
      `${kind}:${given} in routing.authorizedUsers is nobody's id, so it authorizes nobody. ${
        found.length > 0 ? `Write the one that you mean:${entries(kind, found)}` : "Nobody has such a name either."
      }`,
    nobody: (kind: string, source: string, found: Person[]) =>
      `Nobody may give commands on ${source}. Add your id to routing.authorizedUsers:${entries(kind, found)}\nIf you are not listed, add ${kind}:YOURNAME and run the-loop doctor again.`,
  },
  unset: (variable: string, key: string) =>
    `${variable} is not set. Set it where the-loop is started, or change ${key}.`,

  noConfig: (file: string) => `There is no ${file}, so the defaults hold. \`the-loop init\` writes one.`,
  noRepoConfig: `There is no ${REPO_CONFIG_FILE}, so its commands are guessed. \`the-loop init\` writes one.`,
  ignoredKeys: (keys: string[]) => `These keys of ${REPO_CONFIG_FILE} are ignored: ${keys.join(", ")}`,
  configIgnored: (rule: string) =>
    `git ignores ${REPO_CONFIG_FILE}, by the rule ${rule}, and on a forge it counts only once it is pushed. Add it with \`git add -f .the-loop\`.`,
  noInstructions: (path: string) =>
    `instructions names ${path}, which does not exist. Correct it in ${REPO_CONFIG_FILE}.`,
  agentFound: (name: string) => `${name} is installed; its model was not called`,
  noSandbox: "sandbox.kind is none, so agents and tests have your home and your rights.",

  noTests: `No tests will run. Set commands.test in ${REPO_CONFIG_FILE}.`,
  untried: (command: string) => `Not run yet: \`the-loop doctor\` tries \`${command}\` in the sandbox.`,
  setupNotShared:
    "The set-up may read your sources, as a prepare script can, so it runs again for each commit. To share its result, list the files that decide it in commands.setupInputs, and give an npm install --ignore-scripts if the tests allow.",
  noToolchain: (program: string) =>
    `The commands need ${program}, which is not on PATH here. Install it where the-loop runs, or take that suite out of ${REPO_CONFIG_FILE}.`,
  leftOut: (names: string[], why: LeftOut["why"]) =>
    `Left out of commands.test, ${LEFT_OUT[why]}: ${names.slice(0, NAMED).join(", ")}${names.length > NAMED ? ` and ${names.length - NAMED} more` : ""}`,
  needsSandbox: "Not run, since they need git and the sandbox.",
  running: (command: string) => `Running \`${command}\` on a clean copy of this repository…`,
  interrupted: "Stopped before they finished.",
  passed: (command: string) => `\`${command}\` passed on a clean copy`,
  ownAuthority:
    "If your network has its own certificate authority, name its file where the-loop is started: in NODE_EXTRA_CA_CERTS for Node, and in SSL_CERT_FILE for most other tools.",
  badReport: (problem: string) =>
    `${problem} Correct commands.report in ${REPO_CONFIG_FILE}, or take it out to judge by the exit code.`,
  failed: (command: string, output: string) =>
    `\`${command}\` failed on a clean copy, which has none of the files that git ignores. Fix it, or correct the commands in ${REPO_CONFIG_FILE}. If it works in your shell, add the folders that it needs to sandbox.read, the variables to sandbox.passEnv, and a package mirror to sandbox.registries.\n${output}`,

  healthy: "Everything that was checked works.",
  unhealthy: (count: number) => `${count} ${count === 1 ? "check" : "checks"} failed.`,

  next: {
    fix: "Put right what failed above. `the-loop doctor` checks again, and tries the tests.",
    commit: "Commit .the-loop/ and push it to the default branch, which is where the-loop reads it.",
    start: "Start the daemon, or restart it if it runs: the-loop start",
    comment: (tickets: string, ways: string[], people: string[]) =>
      `Then, ${people.length ? `as ${people.join(" or ")}, ` : ""}on a ticket at ${tickets}, comment ${ways.join(", or ")}.`,
    ways: { do: "for a small task", plan: "for a plan to approve and two reviews", start: "for the whole process" },
    local:
      'Give it a task: the-loop run "describe a small task" (add --loop plan for a plan and reviews, or --loop work-item for the whole process)',
  },
};
