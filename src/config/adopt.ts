import { stringify } from "yaml";
import type { RepoConfig } from "../process/facts.js";
import { shellWord } from "../shell-word.js";
import { detectSuites } from "./suites/detect.js";
import type { Repository } from "./suites/project.js";
import type { Suite } from "./suites/suite.js";

type Commands = RepoConfig["commands"];

const FLOW = { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 } as const;

const ROOT_FILES =
  `package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock .yarnrc.yml bun.lock bun.lockb
pyproject.toml setup.py setup.cfg tox.ini pytest.ini conftest.py tests/conftest.py tests/__init__.py test/__init__.py uv.lock
poetry.lock requirements.txt requirements-dev.txt go.mod Cargo.toml Makefile`.split(/\s/);

/** One set-up command and one test command, which go through the suites in turn. */
export function commandsOf(suites: Suite[]): Commands {
  const joined = (which: "setup" | "test") =>
    suites.flatMap((suite) => (suite[which] ? inFolder(suite.dir, suite[which]) : [])).join(" && ") || null;
  return { setup: joined("setup"), test: joined("test") };
}

const inFolder = (dir: string, command: string): string =>
  dir === "." ? command : `(cd ${shellWord(dir.replace(/^-/, "./-"))} && ${command})`;

/** The file that the first work item adds to a repository that has none. */
export async function defaultRepoConfig(read: Repository["read"]): Promise<string> {
  // A lockfile may be refused as too large to read, which still shows that it is there.
  const found = await Promise.all(
    ROOT_FILES.map((path) =>
      read([path]).then(
        (files) => files[path] !== null,
        () => true,
      ),
    ),
  );
  const paths = ROOT_FILES.filter((_, at) => found[at]);
  return repoConfigText(commandsOf((await detectSuites({ paths, read })).suites));
}

export function repoConfigText(
  { setup, setupInputs = [], test, report }: Commands,
  record: "branch" | "aside" = "branch",
  status = false,
): string {
  const value = (command: string | null) => stringify(command, { lineWidth: 0, blockQuote: false }).trim();
  return `# How the-loop works in this repository. It reads this file from the base branch, never from an agent's.

commands:
  # Readies each new checkout and test copy.
  setup: ${value(setup)}
  # All the files that decide what it installs. While they are unchanged it runs once, and its result is copied.
  # If it builds from the sources too, leave this out.
  ${setupInputs.length > 0 ? `setupInputs: ${stringify(setupInputs, FLOW).trim()}` : "# setupInputs: [package.json, package-lock.json]"}
  # the-loop runs this itself, on a clean copy of the agent's commit. With null, no tests run.
  test: ${value(test)}
  # The JUnit XML that the test command writes, by which the-loop knows each test by name.
  ${report ? `report: ${value(report)}` : "# report: junit.xml"}

# More commands that must succeed before work leaves a node.
# checks:
#   implementation: [npm run lint]

# Files that the agent is told to read.
# instructions: [CONTRIBUTING.md]

workflow:
  # With branch, each item's documents and log are committed. With aside, a pull request holds only the change.
  record: ${record}
  # A commit status named the-loop is pending until the last gate is approved. Branch protection can require it.
  ${status ? "" : "# "}status: true
  # specDir: docs/specs
  # branch: "agent/{number}-{slug}"
  # signOff: true
`;
}
