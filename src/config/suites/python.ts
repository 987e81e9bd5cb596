import { posix } from "node:path";
import { shellWord } from "../../shell-word.js";
import { type Project, sampleFolder, sampleProjectFolder, tomlTable, upwards } from "./project.js";
import type { Language, Suite } from "./suite.js";

const REQUIREMENTS = /^((dev|test)[-_])?requirements([-_/](dev|tests?|testing|local))?\.txt$/;
const SETTINGS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini"];
const PYTEST = ["pytest.ini", "conftest.py", "tests/conftest.py"];
const TEST_PACKAGES = ["tests/__init__.py", "test/__init__.py"];
const MANIFEST =
  /^(pyproject\.toml|setup\.(py|cfg)|(tox|pytest)\.ini|((dev|test)[-_])?requirements([-_](dev|tests?))?\.txt)$/;
const TEST_FILE = /(^|\/)(test[^/]*|[^/]*_test)\.py$/;

export const python: Language = {
  manifest: MANIFEST,
  async suite(project) {
    const { files } = project;
    const inner = files
      .filter((path) => path.includes("/") && MANIFEST.test(posix.basename(path)) && !sampleProjectFolder(path))
      .map((path) => `${posix.dirname(path)}/`);
    const own = files.filter((path) => !sampleFolder(path) && !inner.some((folder) => path.startsWith(folder)));
    const namesRunner = project.dir === "." && !inner.length && (await runnerNamedBy(project)) !== null;
    return namesRunner || own.some((path) => TEST_FILE.test(path)) ? pythonSuite(project, own) : null;
  },
};

/** For a repository in which nothing else was recognised: any sign of Python will do. */
export async function guessPython(root: Project): Promise<Omit<Suite, "dir"> | null> {
  const isPython = root.has("manage.py", ...PYTEST, ...TEST_PACKAGES) || root.files.some((path) => MANIFEST.test(path));
  return isPython ? pythonSuite(root, root.files) : null;
}

const requirementsOf = (project: Project): string[] => project.files.filter((path) => REQUIREMENTS.test(path));

async function runnerNamedBy(project: Project): Promise<"pytest" | "unittest" | null> {
  const settings = await project.text(...SETTINGS, ...requirementsOf(project));
  if (project.has(...PYTEST) || settings.includes("pytest")) return "pytest";
  return project.has(...TEST_PACKAGES) || settings.includes("unittest") ? "unittest" : null;
}

/** `own` are the project's files, less those of the projects inside it. */
async function pythonSuite(project: Project, own: string[]): Promise<Omit<Suite, "dir">> {
  const named = await runnerNamedBy(project);
  const manage = own.find((path) => /^((?!tests?\/)[^/]+\/)?manage\.py$/.test(path));
  // Django's runner looks for tests below the folder that it is started in, or that it is given.
  const folder = manage?.includes("/") ? ` ${shellWord(posix.dirname(manage))}` : "";
  const django = manage && named !== "pytest" ? `${shellWord(manage)} test${folder}` : null;
  // In doubt, pytest: it runs both kinds of test and fails when it finds none, where unittest may pass.
  const runner = django ?? (named === "unittest" ? "-m unittest discover" : "-m pytest");
  const usesPytest = runner === "-m pytest";
  const lacksPytest = usesPytest && !named;

  const pyproject = await project.text("pyproject.toml");
  const testLists = (table: string): string[] =>
    tomlTable(pyproject, table).match(/^(tests?|testing|dev)(?= *=)/gm) ?? [];
  const [extras, groups] = [testLists("project.optional-dependencies"), testLists("dependency-groups")];
  // The members of a uv workspace share its lockfile.
  if (
    upwards(project).some((above) => above.has("uv.lock")) &&
    !project.has("poetry.lock") &&
    project.has("pyproject.toml")
  ) {
    const flags = [
      ...extras.map((name) => `--extra ${name}`),
      ...groups.filter((name) => name !== "dev").map((name) => `--group ${name}`),
    ];
    const test = `uv run ${lacksPytest ? "--with pytest " : ""}python ${runner}`;
    return { tool: "uv", setup: ["uv sync --frozen", ...flags].join(" "), test };
  }
  if (/^\[tool\.poetry[\].]/m.test(pyproject) || project.has("poetry.lock")) {
    const setup = lacksPytest ? "poetry install && poetry run pip install pytest" : "poetry install";
    return { tool: "poetry", setup, test: `poetry run python ${runner}` };
  }
  const installable = project.has("setup.py") || /^(\[build-system\]|dependencies\s*=\s*\[(?!\s*\]))/m.test(pyproject);
  const listed = await Promise.all(
    requirementsOf(project).map(async (path) => ((await project.text(path)).trim() ? [`-r ${path}`] : [])),
  );
  const installs = [
    ...listed.flat(),
    ...(extras.length ? [`-e '.[${extras.join(",")}]'`] : installable ? ["-e ."] : []),
    ...groups.map((name) => `--group ${name}`),
    ...(usesPytest ? ["pytest"] : []),
  ];
  if (!installs.length) return { tool: "pip", setup: null, test: `python3 ${runner}` };
  const setup = [
    "python3 -m venv .venv && echo '*' > .venv/.gitignore",
    ...(groups.length ? [".venv/bin/pip install 'pip>=25.1'"] : []),
    `.venv/bin/pip install ${installs.join(" ")}`,
  ];
  return { tool: "pip", setup: setup.join(" && "), test: `.venv/bin/python ${runner}` };
}
